// What the API asks of a disk, answered for a page, which has none.
import { InputError, OptionError } from "../../core/errors.js";
import type { Scratch } from "../../indexing/spool.js";

/** A path is a URL, and so never a folder. */
export const isFile = async (): Promise<boolean> => true;

/** A download replaces nothing. */
export const areSameFile = async (): Promise<boolean> => false;

export const resolve = (path: string): string => path;

export function readWordnet(): never {
  throw new InputError("WordNet is built in only under Node. Write it to a file with writeGraph, and serve that.");
}

export function withCluster<Result>({ cluster }: { cluster?: unknown }, work: () => Promise<Result>): Promise<Result> {
  if (cluster !== undefined) throw new OptionError("A page cannot reach a cluster. Leave out cluster.");
  return work();
}

export function serveCluster(): never {
  throw new OptionError("A page cannot be a worker of a cluster. Run kbvec worker under Node.");
}

export function writeSplits(): never {
  throw new OptionError("A page cannot write a folder. Write each split with writeGraph.");
}

/** Keeps in memory what Node would spill. */
export class ScratchFile implements Scratch {
  readonly #blocks = new Map<number, Uint8Array>();

  write(start: number, bytes: Uint8Array): void {
    this.#blocks.set(start, bytes.slice());
  }

  read(start: number, into: Uint8Array): void {
    into.set(this.#blocks.get(start)!.subarray(0, into.length));
  }

  [Symbol.dispose](): void {
    this.#blocks.clear();
  }
}
