/**
 * Kernels of random vector accumulation. Arguments are as for `BlockKernels`.
 *
 * A *piece* is some rows of a sparse matrix, in pairs of words: a row's id and its length, and then that many pairs of
 * a column's id and a float. A *strip* holds `STRIP` coordinates of every label's index vector, as bfloat16.
 */
export interface IndexingKernels {
  /** Lists the positions of each label in turn. `ends` gets where each one's list ends. Negative tokens are breaks. */
  sortPositions(tokens: number, count: number, labels: number, ends: number, positions: number): void;
  /**
   * Writes a piece with the rows from `firstRow` up to `endRow`, and returns its bytes. A neighbour at distance k adds
   * `weights[k − 1]`, which is above 0. The tokens start and end with a break, which no window crosses, and a
   * window more can be read. `sums` is a float a label, zero between calls.
   * Up to two pairs past the piece are overwritten.
   */
  countWindows(
    tokens: number,
    positions: number,
    ends: number,
    firstRow: number,
    endRow: number,
    weights: number,
    window: number,
    sums: number,
    piece: number,
  ): number;

  /** Writes the index vector of the two words at `key` into a row of zeros. With no `nonzeros` it is Gaussian. */
  indexVector(key: number, dim: number, nonzeros: number, out: number): void;
  /** Rounds rows of whole strips into the table. `lines` is the first row's place in the first strip. */
  packStrips(rows: number, count: number, rowBytes: number, lines: number, stripBytes: number): void;
  /** Adds factor · piece · strip to the first `STRIP` floats of the rows at `memories`, summing in the piece's order. */
  accumulateStrip(
    piece: number,
    bytes: number,
    factor: number,
    strip: number,
    memories: number,
    rowBytes: number,
  ): void;
  /**
   * Makes one sweep of Jacobi rotations over a matrix whose longest row is about 1 long, and returns how many. With
   * none, its rows are orthogonal. `squares` gets their squared lengths, as float64.
   */
  orthogonalizeRows(rows: number, count: number, rowBytes: number, squares: number): number;
}

/** The coordinates in a strip. */
export const STRIP = 32;
/** One label's part of a strip. */
export const LINE_BYTES = 2 * STRIP;
