import { heapBytes } from "../kernels/heaps.js";
import type { AnyTask, Task } from "../kernels/thread.js";
import { BLOCK_ROWS } from "./stage.js";

/** Consecutive queries that one thread takes together. */
export interface Group {
  first: number;
  count: number;
  /** For analogies that share terms: where the terms' rows are, and how many there are. */
  terms?: { at: number; count: number };
}

/** Offsets in the memory, and sizes. */
export interface Search {
  comparator: number;
  rowBytes: number;
  queries: number;
  /** For each analogy, its three terms' places among its group's. */
  questions: number;
  groups: Group[];
  candidates: number;
  candidateCount: number;
  firstCandidate: number;
  top: number;
  heaps: number;
  /** One for each thread. */
  desks: { scores: number; scratch: number }[];
}

/** Offers a run of candidates to the heaps of all the queries. */
export const search: Task<Search, void> = {
  name: "vectors.search",
  run(thread, { comparator, rowBytes, groups, top, ...job }) {
    const { kernels } = thread.machine;
    const { scores, scratch } = job.desks[thread.index];
    for (let group; (group = groups[thread.claim()]);) {
      const { first, count, terms } = group;
      const [queries, heaps] = [job.queries + first * rowBytes, job.heaps + heapBytes(first, top)];
      const scored = terms ?? { at: queries, count };
      for (let start = 0; start < job.candidateCount; start += BLOCK_ROWS) {
        const size = Math.min(BLOCK_ROWS, job.candidateCount - start);
        const block = job.candidates + start * rowBytes;
        const tolerance = kernels.scoreBlock(
          comparator,
          scored.at,
          scored.count,
          block,
          size,
          rowBytes,
          scores,
          scratch,
        );
        const offer = [queries, block, rowBytes, job.firstCandidate + start, top, heaps] as const;
        if (terms)
          kernels.keepBestOffsets(scores, job.questions + 12 * first, count, size, 3 * tolerance, ...offer, scratch);
        else kernels.keepBest(scores, count, size, tolerance, comparator, ...offer);
      }
    }
  },
};

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [search];
