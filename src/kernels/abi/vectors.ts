/** Kernels of queries on vectors. Arguments are as for `BlockKernels`. */
export interface VectorKernels {
  /** Spreads rows of `fromBytes` to `rowBytes` each, padded with zeros. It reads `rowBytes` from each row's start. */
  padRows(from: number, count: number, fromBytes: number, rowBytes: number, out: number): void;
  /**
   * out[i] = scores[b] − scores[a] + scores[c], where `questions` holds the words a, b and c for each i. Rows of both
   * are padded to eight with −∞.
   */
  offsetScores(scores: number, candidateCount: number, questions: number, count: number, out: number): void;
  /**
   * Rounds rows to a byte a value, in an order of its own, and returns the scale. `rowBytes` is a multiple of 64, and
   * holds at most `MOST_SKETCHED_FLOATS`.
   */
  sketchRows(rows: number, count: number, rowBytes: number, out: number): number;
  /**
   * Scores one query against rows that were sketched at this scale, and returns the tolerance: the most that a result
   * can differ from `scorePairs`'. `scratch` holds two rows.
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
}

/** A longer row could overflow the integer sums. */
export const MOST_SKETCHED_FLOATS = 2048;
