import { KbvecError } from "../core/errors.js";
import { checkInteger, type RunOptions } from "../core/options.js";
import type { Platform, WorkerHandle } from "../core/platform.js";
import type { Layout } from "./layout.js";
import { Machine } from "./machine.js";
import type { Reply, Request } from "./serve.js";
import { type Task, Thread } from "./thread.js";

const MOST_THREADS = 256;

/** How many threads to plan for, where no more than `useful` would have work. */
export function countThreads(platform: Platform, { threads }: RunOptions, useful = Infinity): number {
  checkInteger("threads", threads, 1, MOST_THREADS);
  return platform.spawn ? Math.max(1, Math.min(threads ?? platform.cores, Math.floor(useful), MOST_THREADS)) : 1;
}

export function workerFailure(cause: unknown): KbvecError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new KbvecError(`A worker thread failed (${reason}). Try again, or with --threads 1.`, { cause });
}

/**
 * Threads on one memory. With several, workers do the work and the calling thread stays free; with one, the calling
 * thread does it, so callers keep each task short. Declare one with `using`, or call `stop` when done.
 */
export class Team {
  readonly #platform: Platform;
  readonly #signal?: AbortSignal;
  readonly #own: Thread;
  readonly #workers: WorkerHandle[] = [];
  readonly #seated = new WeakSet<WorkerHandle>();
  #replies: ((result: unknown) => void)[] = [];
  #reject?: (reason: unknown) => void;
  #failure?: { reason: unknown };
  readonly #onAbort = () => this.#fail(this.#signal?.reason);

  private constructor(
    platform: Platform,
    /** The calling thread's view of the memory, and its own kernels. */
    readonly machine: Machine,
    readonly threads: number,
    signal?: AbortSignal,
  ) {
    this.#platform = platform;
    this.#signal = signal;
    this.#own = new Thread(machine, 0, 1);
    signal?.addEventListener("abort", this.#onAbort);
  }

  /** `threads` comes from `countThreads`. Workers start with `wake`, or the first task. */
  static async start(platform: Platform, layout: Layout, threads: number, options: RunOptions = {}): Promise<Team> {
    const machine = await Machine.start(layout, options, threads > 1);
    return new Team(platform, machine, machine.shared ? threads : 1, options.signal);
  }

  /** Starts the workers now, so that they load while the caller fills the memory. */
  wake(): void {
    for (let index = 0; this.threads > 1 && index < this.threads; index++) this.#worker(index);
  }

  /** Runs a task on every thread, and returns each one's result. One task runs at a time. */
  async run<Argument, Result>(task: Task<Argument, Result>, argument: Argument): Promise<Result[]> {
    if (this.threads === 1) await this.#platform.pause();
    this.#signal?.throwIfAborted();
    if (this.#failure) throw this.#failure.reason;
    this.#own.reset();
    if (this.threads === 1) return [task.run(this.#own, argument)];

    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#replies = [];
      const results = Array.from({ length: this.threads }, (_, index) => {
        const result = new Promise<Result>((reply) => this.#replies.push(reply as (result: unknown) => void));
        this.#post(index, { task: task.name, argument });
        return result;
      });
      void Promise.all(results).then(resolve);
    });
  }

  /** Ends the workers. The memory stays readable, and a later task starts new ones. */
  stop(): void {
    this.#signal?.removeEventListener("abort", this.#onAbort);
    for (const worker of this.#workers.splice(0)) worker.stop();
  }

  [Symbol.dispose](): void {
    this.stop();
  }

  #post(index: number, request: Request): void {
    const worker = this.#worker(index);
    const seat = { module: this.machine.module, memory: this.machine.memory, index, count: this.threads };
    worker.post(this.#seated.has(worker) ? request : { ...request, seat });
    this.#seated.add(worker);
  }

  #worker(index: number): WorkerHandle {
    if (!this.#workers[index]) {
      const worker = (this.#workers[index] = this.#platform.spawn!());
      const fail = (cause: unknown) => {
        if (this.#workers[index] !== worker) return;
        this.#fail(workerFailure(cause));
      };
      worker.listen((message) => {
        const reply = message as Reply;
        if ("error" in reply) fail(reply.error);
        else this.#replies[index](reply.result);
      }, fail);
    }
    return this.#workers[index];
  }

  /** The other workers may be waiting at a barrier for one that will never come, so all of them end. */
  #fail(reason: unknown): void {
    this.#failure ??= { reason };
    this.stop();
    this.#reject?.(reason);
  }
}
