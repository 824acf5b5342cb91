import { checkInteger } from "./options.js";

export interface MemoryOptions {
  /** A budget of MiB for the job. Weights that would pass their share of it stay on disk. The default is 4096. */
  memory?: number;
}

/** It is fixed, and not a share of the machine's memory, so that all machines make the same plan. */
export const DEFAULT_MEMORY = 4096;

export function memoryBytes({ memory = DEFAULT_MEMORY }: MemoryOptions): number {
  checkInteger("memory", memory, 1, 2 ** 20);
  return memory * 2 ** 20;
}

/** The largest table that is read whole. Queries hold more copies, and the labels and facts need room. */
export const mostLoadedBytes = (options: MemoryOptions): number => memoryBytes(options) / 4;
