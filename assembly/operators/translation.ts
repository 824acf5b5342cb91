// y = x + r, for TransE.
import { LANE_BYTES, add, loadLane, storeLane } from "../lanes";
import { addScaled } from "../rows";

export function apply(shift: usize, rows: usize, count: usize, rowBytes: usize, out: usize): void {
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
      storeLane(out + row + at, add(loadLane(rows + row + at), loadLane(shift + at)));
    }
  }
}

/** ∂x += ∂y */
export function pullBack(outGradients: usize, count: usize, rowBytes: usize, gradients: usize): void {
  addScaled(outGradients, 1, gradients, count * rowBytes);
}

/** ∂r += Σ ∂y */
export function addGradient(outGradients: usize, count: usize, rowBytes: usize, gradient: usize): void {
  for (let row: usize = 0; row < count; row++) addScaled(outGradients + row * rowBytes, 1, gradient, rowBytes);
}
