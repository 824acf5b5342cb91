import { LANE_BYTES, add, div, larger, loadLane, mul, root, splat, storeLane } from "./lanes";
import { normalizeRows } from "./rows";

const UNIT_LENGTH = 1;
const UNIT_CIRCLE = 2;

/** Scales each complex number of a row to modulus 1. Padding stays zero. */
function normalizeComplex(row: usize, rowBytes: usize): void {
  const half = rowBytes / 2;
  for (let re = row, im = row + half; re < row + half; re += LANE_BYTES, im += LANE_BYTES) {
    const a = loadLane(re);
    const b = loadLane(im);
    const modulus = larger(root(add(mul(a, a), mul(b, b))), splat(1e-20));
    storeLane(re, div(a, modulus));
    storeLane(im, div(b, modulus));
  }
}

/** Puts rows back on the set that their model allows. Constraint 0 allows anything. */
export function constrainRows(constraint: i32, rows: usize, count: usize, rowBytes: usize): void {
  if (constraint === UNIT_LENGTH) normalizeRows(rows, count, rowBytes);
  else if (constraint === UNIT_CIRCLE) {
    for (let row: usize = 0; row < count; row++) normalizeComplex(rows + row * rowBytes, rowBytes);
  }
}
