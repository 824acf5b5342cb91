import type { Scratch } from "../indexing/spool.js";

/** Runs `work` with room on disk, which is given back however it ends. */
export async function withScratch<Result>(work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  using scratch = new (await import("./scratch.js")).ScratchFile();
  return await work(scratch);
}
