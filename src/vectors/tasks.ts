import { heapBytes } from "../kernels/heaps.js";
import type { AnyTask, Task } from "../kernels/thread.js";
import { BLOCK_ROWS } from "./stage.js";

/** How many analogies get their scores at a time. These stay in the first-level cache. */
export const OFFSET_ROWS = 16;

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
  desks: { scores: number; offsets: number; scratch: number }[];
}

/** Offers a run of candidates to the heaps of all the queries. */
export const search: Task<Search, void> = {
  name: "vectors.search",
  run(thread, { comparator, rowBytes, groups, top, ...job }) {
    const { kernels } = thread.machine;
    const { scores, offsets, scratch } = job.desks[thread.index];
    for (let group; (group = groups[thread.claim()]);) {
      const { first, count, terms } = group;
      for (let start = 0; start < job.candidateCount; start += BLOCK_ROWS) {
        const size = Math.min(BLOCK_ROWS, job.candidateCount - start);
        const block = job.candidates + start * rowBytes;
        const keep = (from: number, query: number, queries: number, tolerance: number) => {
          const [rows, heaps] = [job.queries + query * rowBytes, job.heaps + heapBytes(query, top)];
          const firstId = job.firstCandidate + start;
          kernels.keepBest(from, queries, size, tolerance, comparator, rows, block, rowBytes, firstId, top, heaps);
        };
        const { at, count: rows } = terms ?? { at: job.queries + first * rowBytes, count };
        const tolerance = kernels.scoreBlock(comparator, at, rows, block, size, rowBytes, scores, scratch);
        if (!terms) keep(scores, first, count, tolerance);
        for (let query = first; terms && query < first + count; query += OFFSET_ROWS) {
          const queries = Math.min(OFFSET_ROWS, first + count - query);
          kernels.offsetScores(scores, size, job.questions + 12 * query, queries, offsets);
          keep(offsets, query, queries, 3 * tolerance);
        }
      }
    }
  },
};

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [search];
