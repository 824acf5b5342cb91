import type { Machine } from "../kernels/machine.js";

const MOST_SWEEPS = 30;
/** A direction with less than this share of the largest one's variance is rounding error. */
const LEAST_VARIANCE = 1e-6;

export interface Squares {
  width: number;
  /** Their sum is the Gram matrix. All are zero afterwards. */
  sums: number[];
  /** Where the result goes. */
  matrix: number;
  /** Room for `width` float64s. */
  lengths: number;
}

/**
 * Writes the matrix that turns memories onto their `kept` principal axes, strongest first, and gives each axis the
 * length `lengthOf` its singular value.
 */
export function planWhitening(machine: Machine, squares: Squares, kept: number, lengthOf: (value: number) => number) {
  const { kernels } = machine;
  const { width, sums, matrix, lengths } = squares;
  const [gram, ...others] = sums;
  const area = width * width;
  for (const other of others) kernels.addScaled(other, 1, gram, 4 * area);
  const axes = machine.floats(gram, area);
  let trace = 0;
  for (let at = 0; at < area; at += width + 1) trace += axes[at];
  if (trace > 0) kernels.scaleValues(gram, 4 * area, 1 / trace);
  for (let sweep = 0; sweep < MOST_SWEEPS && kernels.orthogonalizeRows(gram, width, 4 * width, lengths) > 0;) sweep++;

  const shares = new Float64Array(machine.memory.buffer, lengths, width).map((square) => Math.sqrt(Math.abs(square)));
  const order = Array.from(shares.keys()).sort((a, b) => shares[b] - shares[a] || a - b);
  const result = machine.floats(matrix, area).fill(0);
  order.slice(0, kept).forEach((axis, column) => {
    if (shares[axis] <= LEAST_VARIANCE * shares[order[0]]) return;
    const value = Math.sqrt(shares[axis] * trace);
    const scale = lengthOf(value) / (value * shares[axis]);
    for (let row = 0; row < width; row++) result[row * width + column] = scale * axes[axis * width + row];
  });
  for (const sum of sums) machine.floats(sum, area).fill(0);
}
