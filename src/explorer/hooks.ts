import { useEffect, useMemo, useRef, useState } from "preact/hooks";

export interface Outcome<Value> {
  value?: Value;
  error?: unknown;
  /** Whether it is still that of earlier inputs. */
  isStale: boolean;
}

/** What `compute` last gave. It runs again when `inputs` change, and an outdated run is aborted and ignored. */
export function useOutcome<Value>(compute: (signal: AbortSignal) => Promise<Value>, inputs: unknown[]): Outcome<Value> {
  const run = useMemo(() => new AbortController(), inputs);
  const [last, setLast] = useState<{ run?: AbortController; value?: Value; error?: unknown }>({});
  useEffect(() => {
    const settle = (next: typeof last) => run.signal.aborted || setLast({ ...next, run });
    compute(run.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => run.abort();
  }, [run]);
  return { value: last.value, error: last.error, isStale: last.run !== run };
}

/** One piece of work at a time, which the user starts and may cancel. */
export function useJob() {
  const [state, setState] = useState<{ isRunning: boolean; error?: unknown }>({ isRunning: false });
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  function cancel(): void {
    current.current?.abort();
    setState({ isRunning: false });
  }

  function start(work: (signal: AbortSignal) => Promise<unknown>): void {
    current.current?.abort();
    const { signal } = (current.current = new AbortController());
    const end = (error?: unknown) => signal.aborted || setState({ isRunning: false, error });
    setState({ isRunning: true });
    work(signal).then(() => end(), end);
  }

  return { ...state, start, cancel };
}
