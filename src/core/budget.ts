import { checkInteger } from "./options.js";

export interface MemoryOptions {
  /** MiB of memory for weights and their working space. Past it they stay on disk. The default is 2048. */
  memory?: number;
}

/** It is fixed, and not a share of the machine's memory, so that all machines make the same plan. */
export const DEFAULT_MEMORY = 2048;

export function memoryBytes({ memory = DEFAULT_MEMORY }: MemoryOptions): number {
  checkInteger("memory", memory, 1, 2 ** 20);
  return memory * 2 ** 20;
}

/** The largest table that is read whole. Queries may hold a second copy. */
export const mostLoadedBytes = (options: MemoryOptions): number => memoryBytes(options) / 2;
