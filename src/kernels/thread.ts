import { CONTROL } from "./layout.js";
import type { Machine } from "./machine.js";

// Each control word has a cache line to itself.
const ARRIVED = 0;
const GENERATION = 16;
const CLAIMED = 32;

/** Waking a sleeping thread takes longer than most waits at a barrier last, so a thread looks this often first. */
const SPINS = 20_000;

/** What a task sees of the thread that runs it. Every thread of a team runs the same task at once. */
export class Thread {
  readonly #control: Int32Array;

  constructor(
    readonly machine: Machine,
    /** From 0 up to `count`. */
    readonly index: number,
    readonly count: number,
  ) {
    this.#control = new Int32Array(machine.memory.buffer, CONTROL, CLAIMED + 1);
  }

  /** The next of 0, 1, 2… that no thread has taken since the task began or the last barrier. */
  claim(): number {
    return Atomics.add(this.#control, CLAIMED, 1);
  }

  /** Returns once every thread has come this far. */
  barrier(): void {
    const control = this.#control;
    const generation = Atomics.load(control, GENERATION);
    if (Atomics.add(control, ARRIVED, 1) === this.count - 1) {
      this.reset();
      Atomics.add(control, GENERATION, 1);
      Atomics.notify(control, GENERATION);
      return;
    }
    for (let spins = 0; Atomics.load(control, GENERATION) === generation; spins++) {
      if (spins >= SPINS) Atomics.wait(control, GENERATION, generation);
    }
  }

  /** Starts the claims afresh. No other thread may be at work. */
  reset(): void {
    Atomics.store(this.#control, ARRIVED, 0);
    Atomics.store(this.#control, CLAIMED, 0);
  }
}

/** Work that threads share. Its argument and result cross between threads, so they are plain data. */
export interface Task<Argument, Result> {
  name: string;
  run(thread: Thread, argument: Argument): Result;
}

export type AnyTask = Task<never, unknown>;
