/** Kernels of density estimation. Arguments are as for `BlockKernels`. */
export interface DensityKernels {
  /** out[i] = ‖point − rows[i]‖² */
  squaredDistances(point: number, rows: number, count: number, rowBytes: number, out: number): void;
  /** out[i] = ‖rows[i]‖² / 2 */
  halfSquares(rows: number, count: number, rowBytes: number, out: number): void;
  /**
   * out[i] = log(mean(exp(−distance² / (2 · variance)))) for candidate c = `ids[i]`, or −∞ with no distances. Those
   * run from `candidates[c]` to the candidate of each of `answers`, and from the row `anchor` to `anchors[r]` for each
   * r of `rivals` from `starts[c]` up to `starts[c + 1]`, except `anchorIndex`. `scratch` has a word for each of one
   * candidate's distances, and three more.
   */
  logDensities(
    ids: number,
    count: number,
    candidates: number,
    answers: number,
    answerCount: number,
    anchor: number,
    anchorIndex: number,
    anchors: number,
    starts: number,
    rivals: number,
    rowBytes: number,
    variance: number,
    scratch: number,
    out: number,
  ): void;
  /**
   * Reads a block of `scoreBlock`'s dot products. Where products[i][j] − halves[j] ≥ bars[i] − tolerance, it sets bit
   * `firstColumn + j` of the words at the offset `owners[i]`. `firstColumn` is a multiple of 32.
   */
  markNear(
    products: number,
    rowCount: number,
    columnCount: number,
    halves: number,
    bars: number,
    tolerance: number,
    owners: number,
    firstColumn: number,
  ): void;
}
