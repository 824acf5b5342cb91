import type { Files } from "./io.js";

/** A started worker, as the thread that started it sees it. */
export interface WorkerHandle {
  post(message: unknown): void;
  /** `onFailure` is called if the worker cannot start, throws outside a task, or dies. */
  listen(onMessage: (message: unknown) => void, onFailure: (error: Error) => void): void;
  stop(): void;
}

/** All that differs between Node and a browser. The layers below are handed one. */
export interface Platform extends Files {
  readonly cores: number;
  /** Starts a worker that serves tasks. Absent where memory cannot be shared. */
  spawn?(): WorkerHandle;
  /** A faster CRC-32 than the portable one, where the platform has it. */
  crc32?(bytes: Uint8Array): number;
  exists(path: string): Promise<boolean>;
  /** Lets the event loop turn once, so that signals and messages arrive. */
  pause(): Promise<void>;
}
