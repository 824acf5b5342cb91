import { padded, scratchBytes } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Task } from "../kernels/thread.js";
import type { Slab } from "./candidates.js";
import { entityAt, parametersAt, type Resident } from "./weights.js";

/** A run of queries meets a block of candidates. Both, and their scores, stay in the second-level cache. */
export const RUN_QUERIES = 320;
const BLOCK_CANDIDATES = 256;

export function planScanScratch(layout: Layout, { rowBytes }: Resident) {
  return {
    gathered: layout.bytes(RUN_QUERIES * rowBytes),
    queries: layout.bytes(RUN_QUERIES * rowBytes),
    block: layout.bytes(Math.max(RUN_QUERIES, BLOCK_CANDIDATES) * rowBytes),
    targets: layout.words(RUN_QUERIES),
    scores: layout.words(RUN_QUERIES * padded(BLOCK_CANDIDATES)),
    rounding: layout.bytes(scratchBytes(RUN_QUERIES + BLOCK_CANDIDATES, rowBytes)),
  };
}

/** Offsets of arrays with an entry for each query, in the order of their directions. */
export interface ScanPlan {
  resident: Resident;
  anchors: number;
  directions: number;
  answers: number;
  /** Each query's start and end in `listed`, the ids that it leaves out. */
  ranges: number;
  listed: number;
  /** With `top`, a heap for each query; without, how many candidates beat its answer and how many tie. */
  results: number;
  top?: number;
  scratch: ReturnType<typeof planScanScratch>[];
}

/** Returns whether every score was finite. */
function scanRun(machine: Machine, plan: ScanPlan, slab: Slab, thread: number, first: number, count: number): boolean {
  const { kernels } = machine;
  const { resident, top } = plan;
  const { operator, comparator, rowBytes } = resident;
  const { gathered, queries, block, targets, scores, rounding } = plan.scratch[thread];
  const directions = machine.words(plan.directions + 4 * first, count);
  // Where candidates move, a run has one direction.
  const asCandidates = (rows: number, rowCount: number) => {
    if (!resident.movesCandidates) return rows;
    kernels.applyOperator(operator, parametersAt(resident, directions[0] ^ 1), rows, rowCount, rowBytes, block, 0);
    return block;
  };

  kernels.gatherRows(resident.entities, plan.anchors + 4 * first, count, rowBytes, gathered);
  for (let from = 0, to = 0; from < count; from = to) {
    while (to < count && directions[to] === directions[from]) to++;
    const at = from * rowBytes;
    kernels.applyOperator(
      operator,
      parametersAt(resident, directions[from]),
      gathered + at,
      to - from,
      rowBytes,
      queries + at,
      0,
    );
  }
  if (!kernels.allFinite(queries, count * rowBytes)) return false;
  if (top === undefined) {
    kernels.gatherRows(resident.entities, plan.answers + 4 * first, count, rowBytes, gathered);
    kernels.scorePairs(comparator, queries, rowBytes, asCandidates(gathered, count), count, rowBytes, targets);
  }

  const results = plan.results + 8 * first * (top ?? 1);
  for (let row = 0; row < slab.count; row += BLOCK_CANDIDATES) {
    const id = slab.firstId + row;
    const size = Math.min(BLOCK_CANDIDATES, slab.count - row);
    const candidates = asCandidates(entityAt(resident, row), size);
    const tolerance = kernels.scoreBlock(comparator, queries, count, candidates, size, rowBytes, scores, rounding);
    if (!Number.isFinite(tolerance)) return false;
    kernels.maskListed(scores, count, size, id, plan.listed, plan.ranges + 8 * first);
    if (top === undefined)
      kernels.countBetter(scores, count, size, tolerance, comparator, queries, candidates, rowBytes, targets, results);
    else kernels.keepBest(scores, count, size, tolerance, comparator, queries, candidates, rowBytes, id, top, results);
  }
  return true;
}

/** Scans a slab for runs of queries, each given by its first query and its count. */
export const scanTask: Task<{ plan: ScanPlan; slab: Slab; runs: [number, number][] }, boolean> = {
  name: "scan",
  run(thread, { plan, slab, runs }) {
    for (let run = thread.claim(); run < runs.length; run = thread.claim()) {
      if (!scanRun(thread.machine, plan, slab, thread.index, ...runs[run])) return false;
    }
    return true;
  },
};
