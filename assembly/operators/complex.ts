// y = x ∘ r over complex numbers, for ComplEx, and for RotatE, whose r is kept on the unit circle.
// A row holds its real parts in its first half and its imaginary parts in its second.
import { LANE_BYTES, add, loadLane, mul, storeLane, sub } from "../lanes";

export function apply(factor: usize, rows: usize, count: usize, rowBytes: usize, out: usize): void {
  const half = rowBytes / 2;
  for (const end = rows + count * rowBytes; rows < end; rows += rowBytes, out += rowBytes) {
    for (let re: usize = 0, im = half; re < half; re += LANE_BYTES, im += LANE_BYTES) {
      const a = loadLane(rows + re);
      const b = loadLane(rows + im);
      const c = loadLane(factor + re);
      const d = loadLane(factor + im);
      storeLane(out + re, sub(mul(a, c), mul(b, d)));
      storeLane(out + im, add(mul(a, d), mul(b, c)));
    }
  }
}

/** sum += row ∘ conjugate(other) */
function addConjugateProduct(row: usize, other: usize, rowBytes: usize, sum: usize): void {
  const half = rowBytes / 2;
  const end = row + half;
  do {
    const a = loadLane(row);
    const b = loadLane(row + half);
    const c = loadLane(other);
    const d = loadLane(other + half);
    const imaginary = add(loadLane(sum + half), sub(mul(b, c), mul(a, d)));
    storeLane(sum, add(loadLane(sum), add(mul(a, c), mul(b, d))));
    storeLane(sum + half, imaginary);
    other += LANE_BYTES;
    sum += LANE_BYTES;
  } while ((row += LANE_BYTES) < end);
}

/** ∂x += ∂y ∘ r̄ */
export function pullBack(factor: usize, outGradients: usize, count: usize, rowBytes: usize, gradients: usize): void {
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes) {
    addConjugateProduct(outGradients + row, factor, rowBytes, gradients + row);
  }
}

/** ∂r += Σ ∂y ∘ x̄ */
export function addGradient(rows: usize, outGradients: usize, count: usize, rowBytes: usize, gradient: usize): void {
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes) {
    addConjugateProduct(outGradients + row, rows + row, rowBytes, gradient);
  }
}
