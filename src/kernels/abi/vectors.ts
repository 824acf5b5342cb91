import { Comparator } from "./blocks.js";

/** Kernels of queries on vectors. Arguments are as for `BlockKernels`. */
export interface VectorKernels {
  /** Spreads rows of `fromBytes` to `rowBytes` each, padded with zeros. It reads `rowBytes` from each row's start. */
  padRows(from: number, count: number, fromBytes: number, rowBytes: number, out: number): void;
  /**
   * `keepBest` by dot product for queries b − a + c, from the scores of their terms. `questions` holds the rows of a, b
   * and c in `scores` for each query. `tolerance` is that of the sum, and `scratch` holds one row of scores.
   */
  keepBestOffsets(
    scores: number,
    questions: number,
    queryCount: number,
    candidateCount: number,
    tolerance: number,
    queries: number,
    candidates: number,
    rowBytes: number,
    firstId: number,
    top: number,
    heaps: number,
    scratch: number,
  ): void;
  /**
   * Rounds rows to a byte a value, in an order of its own, and returns the scale. `rowBytes` is a multiple of 64, and
   * holds at most `mostSketchedFloats`. `out` has room for `padded(count) + 8` rows.
   */
  sketchRows(rows: number, count: number, rowBytes: number, out: number): number;
  /**
   * Scores one query against rows that were sketched at this scale, and returns the tolerance: the most that a result
   * can differ from `scorePairs`'. `out` is padded to eight with −∞, and `scratch` holds two rows.
   */
  scoreSketch(
    comparator: number,
    query: number,
    sketch: number,
    count: number,
    rowBytes: number,
    scale: number,
    out: number,
    scratch: number,
  ): number;
  /** Writes the places of the scores that reach `bar`, each plus `first`, and returns how many there are. */
  listAtLeast(scores: number, count: number, bar: number, first: number, out: number): number;
}

/** A longer row could overflow the integer sums, of which L1's have sixteen bits. */
export const mostSketchedFloats = (comparator: number): number => (comparator === Comparator.l1 ? 512 : 4096);
