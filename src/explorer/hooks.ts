import { useEffect, useRef, useState } from "preact/hooks";

export interface Outcome<Value> {
  value?: Value;
  error?: unknown;
}

/** What `compute` last gave. It runs again when `inputs` change, and an outdated run is aborted and ignored. */
export function useOutcome<Value>(compute: (signal: AbortSignal) => Promise<Value>, inputs: unknown[]): Outcome<Value> {
  const [outcome, setOutcome] = useState<Outcome<Value>>({});
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: Outcome<Value>) => controller.signal.aborted || setOutcome(next);
    compute(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => controller.abort();
  }, inputs);
  return outcome;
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
