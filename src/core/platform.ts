/// <reference lib="esnext.disposable" preserve="true" />
import type { Files } from "./io.js";

/** A started worker, as the thread that started it sees it. */
export interface WorkerHandle {
  post(message: unknown): void;
  /** `onFailure` is called if the worker cannot start, throws outside a task, or dies. */
  listen(onMessage: (message: unknown) => void, onFailure: (error: Error) => void): void;
  stop(): void;
}

/** A job's folder, which is its own until this is disposed of. */
export interface JobPlace extends AsyncDisposable {
  folder: string;
  output?: string;
}

/** What a job on disk needs, besides `Files`. */
export interface Disk {
  /**
   * Where a job keeps its files: beside its output, whose full path comes back too. Where that is no file, such as a
   * pipe or none at all, the folder is a temporary one. An output that another job is using is refused.
   */
  placeJob(output?: string): Promise<JobPlace>;
  makeFolder(path: string): Promise<void>;
  /** Removes it if it holds nothing but its lock. */
  removeFolder(path: string): Promise<void>;
  /** Waits until a file would outlast a loss of power. */
  flush(path: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
}

/** All that differs between Node and a browser. The layers below are handed one. */
export interface Platform extends Files {
  readonly cores: number;
  /** Starts a worker that serves tasks. Absent where memory cannot be shared. */
  spawn?(): WorkerHandle;
  /** A faster CRC-32 than the portable one, where the platform has it. */
  crc32?(bytes: Uint8Array): number;
  /** Absent in a page. */
  disk?: Disk;
  exists(path: string): Promise<boolean>;
  /** Lets the event loop turn once, so that signals and messages arrive. */
  pause(): Promise<void>;
}
