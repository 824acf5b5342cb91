// Gives each long call a worker to itself, so that aborting one ends its work at once and disturbs no other.
import { KbvecError } from "../core/errors.js";
import type { WorkerHandle } from "../core/platform.js";
import { Channel } from "./channel.js";
import { startWorker } from "./workers.js";

/** A worker that has finished waits this long for another call, and then gives its memory back. */
const IDLE_MILLISECONDS = 5000;

class Host {
  readonly worker: WorkerHandle = startWorker("host.js");
  /** Told if the worker fails. */
  fail?: (reason: unknown) => void;
  readonly channel = new Channel(this.worker.post, (onMessage) =>
    this.worker.listen(onMessage, (cause) =>
      this.fail?.(new KbvecError(`A worker failed: ${cause.message}.`, { cause })),
    ),
  );
}

let idle: { host: Host; timer: ReturnType<typeof setTimeout> } | undefined;

function takeIdle(): Host | undefined {
  const host = idle?.host;
  clearTimeout(idle?.timer);
  idle = undefined;
  return host;
}

function keepIdle(host: Host): void {
  const retire = () => takeIdle()?.worker.stop();
  retire();
  host.fail = retire;
  idle = { host, timer: setTimeout(retire, IDLE_MILLISECONDS) };
}

const isOptions = (value: unknown): value is Record<string, unknown> =>
  Object(value) === value && Object.getPrototypeOf(value) === Object.prototype;

/** The worker does not wait for a listener such as `onProgress`, so one that throws ends the call from here. */
function guardListeners(options: Record<string, unknown>, fail: (reason: unknown) => void) {
  const entries = Object.entries(options).map(([key, value]) => {
    if (!/^on[A-Z]/.test(key) || typeof value !== "function") return [key, value];
    const guarded = (...given: unknown[]) => {
      try {
        value.apply(options, given);
      } catch (error) {
        fail(error);
      }
    };
    return [key, guarded];
  });
  return Object.fromEntries(entries);
}

/** Starts a call. `race` waits for a step of it, unless it is aborted or its worker fails first. */
function begin(name: string, given: unknown[]) {
  const signal = given.findLast(isOptions)?.signal as AbortSignal | undefined;
  signal?.throwIfAborted();
  const host = takeIdle() ?? new Host();
  const waiting = new Set<(reason: unknown) => void>();
  const failed = new AbortController();
  const onAbort = () => fail(signal!.reason);

  function end(failure?: unknown): void {
    signal?.removeEventListener("abort", onAbort);
    host.channel.release(failure);
  }

  function fail(reason: unknown): void {
    failed.abort(reason);
    end(reason);
    host.worker.stop();
    for (const reject of waiting) reject(failed.signal.reason);
  }

  function race<Result>(step: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      failed.signal.throwIfAborted();
      waiting.add(reject);
      void step()
        .then(resolve, fail)
        .finally(() => waiting.delete(reject));
    });
  }

  host.fail = fail;
  signal?.addEventListener("abort", onAbort);
  const guarded = given.map((value) => (isOptions(value) ? guardListeners(value, fail) : value));
  return { host, end, race, result: race(() => host.channel.call(name, guarded)) };
}

export async function callInWorker(name: string, given: unknown[]): Promise<unknown> {
  const call = begin(name, given);
  const result = await call.result;
  call.end();
  keepIdle(call.host);
  return result;
}

/** The same for a call that yields. */
export async function* iterateInWorker(name: string, given: unknown[]): AsyncGenerator<unknown> {
  const call = begin(name, given);
  try {
    const items = ((await call.result) as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    for (let next; !(next = await call.race(() => items.next())).done;) yield next.value;
  } finally {
    call.end();
    call.host.worker.stop();
  }
}
