/** Where bytes come from: a path (`-` is standard input), a URL, a `File`, bytes, or a stream of them. */
export type Source = string | URL | Blob | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** Where bytes go: a path, or a stream. */
export type Target = string | WritableStream<Uint8Array>;

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export type Output = readonly [target: Target, chunks: Chunks];

/** It closes once nothing refers to it, or sooner by `close`. */
export interface HeldFile {
  /** The bytes from `start` up to `end`, in a buffer of their own. */
  read(start: number, end: number): Uint8Array;
  close(): void;
}

/** An opened source. */
export interface Input {
  /** What errors call it. */
  name: string;
  /** In bytes, where it is known. */
  size?: number;
  /** The bytes as they are stored. Can be read once. */
  chunks: AsyncIterable<Uint8Array>;
  /** The bytes from `start` up to `end`, where the source allows that. */
  slice?(start: number, end: number): Promise<Uint8Array>;
  /** Holds a file open, so that it can be read with no waiting, even after another has taken its name. */
  hold?(): HeldFile;
}

/** The part of a platform that moves bytes. Failures are `KbvecError`s that name the file. */
export interface Files {
  open(source: Source, signal?: AbortSignal): Promise<Input>;
  /** The sorted paths of a folder's entries, or undefined where the source is not a folder. */
  list(source: Source): Promise<string[] | undefined>;
  /** A path gets all of the bytes or keeps what it had. With `isFlushed` false, the disk may not have them yet. */
  write(target: Target, chunks: Chunks, isFlushed?: boolean): Promise<void>;
  /** The same for files that belong together: no path changes until all of them are whole. */
  writeAll(outputs: readonly Output[]): Promise<void>;
  /** Removes a file, if it is there. */
  remove(path: string): Promise<void>;
}
