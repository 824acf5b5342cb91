/**
 * Kernels over blocks of rows. Arguments are byte offsets into the memory, counts and lengths in bytes. A row is
 * padded with zeros to a multiple of eight floats, and `bytes` is a multiple of 32.
 */
export interface BlockKernels {
  /** out[i] = table[ids[i]] */
  gatherRows(table: number, ids: number, count: number, rowBytes: number, out: number): void;
  /** values = 0. */
  clear(values: number, bytes: number): void;
  /** to += factor · from */
  addScaled(from: number, factor: number, to: number, bytes: number): void;
  /** values *= factor */
  scaleValues(values: number, bytes: number, factor: number): void;
  /** Scales each row to length 1. A row of zeros stays so. */
  normalizeRows(rows: number, count: number, rowBytes: number): void;
  /** 1 if no value is NaN or infinite, otherwise 0. */
  allFinite(values: number, bytes: number): number;
  /** max |value| */
  largestMagnitude(values: number, bytes: number): number;
  /** Σ |value| */
  l1Norm(values: number, bytes: number): number;
  /** Transposes a matrix whose sides are multiples of four. */
  transpose(rows: number, count: number, rowBytes: number, out: number): void;
  /** out = A·B in float32. B has one row of `outBytes` for each float of a row of A, padding included. */
  multiply(a: number, rows: number, rowBytes: number, b: number, outBytes: number, out: number): void;

  /** out[i] = score(queries[i], candidates[i]), exactly. With a `queryStride` of 0, one query meets every candidate. */
  scorePairs(
    comparator: number,
    queries: number,
    queryStride: number,
    candidates: number,
    count: number,
    rowBytes: number,
    out: number,
  ): void;
  /**
   * Scores every query against every candidate on 16-bit integers, and returns the tolerance: the most that a result
   * can differ from `scorePairs`'. Rows of `out` are padded to eight with −∞. `scratch` has
   * `scratchBytes(queryCount + candidateCount, rowBytes)`.
   */
  scoreBlock(
    comparator: number,
    queries: number,
    queryCount: number,
    candidates: number,
    candidateCount: number,
    rowBytes: number,
    out: number,
    scratch: number,
  ): number;
  /** Sets to −∞ the scores of each query's listed ids. `ranges` has a start and an end in `ids` for each; lists are sorted. */
  maskListed(
    scores: number,
    queryCount: number,
    candidateCount: number,
    firstId: number,
    ids: number,
    ranges: number,
  ): void;
  /**
   * Adds to each query's two `counts` the candidates that beat its entry of `targets`, and those that tie with it.
   * Scores within `tolerance` of the target are computed again from the rows. With 0, the rows are never read.
   */
  countBetter(
    scores: number,
    queryCount: number,
    candidateCount: number,
    tolerance: number,
    comparator: number,
    queries: number,
    candidates: number,
    rowBytes: number,
    targets: number,
    counts: number,
  ): void;
  /**
   * Offers each candidate to its query's heap of the `top` best, by exact score and then by lower id. A heap holds
   * pairs of score and id, and starts with scores of −∞. `tolerance` is as for `countBetter`.
   */
  keepBest(
    scores: number,
    queryCount: number,
    candidateCount: number,
    tolerance: number,
    comparator: number,
    queries: number,
    candidates: number,
    rowBytes: number,
    firstId: number,
    top: number,
    heaps: number,
  ): void;
}

export const Comparator = { l1: 0, dot: 1 } as const;

/** `count` rounded up to a multiple of eight: the floats in a padded row, or the scores in a row of a block. */
export const padded = (count: number): number => Math.ceil(count / 8) * 8;

/** The scratch space that a kernel needs to round this many rows to 16 bits. */
export const scratchBytes = (rows: number, rowBytes: number): number => 2 * (rows + 16) * rowBytes;
