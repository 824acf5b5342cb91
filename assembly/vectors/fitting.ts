// The loss and the optimizer of `refine`.
import { LANE_BYTES, add, div, loadLane, mul, pinned, root, splat, storeLane, sub, zero } from "../lanes";
import { addScaled, clear } from "../rows";
import { dot } from "../sums";

/** Σ (cos(a, b) − target)² over pairs of consecutive rows, with its gradient by each row. */
export function cosineLoss(rows: usize, pairs: usize, rowBytes: usize, targets: usize, gradients: usize): f64 {
  let loss: f64 = 0;
  clear(gradients, 2 * pairs * rowBytes);
  for (let pair: usize = 0; pair < pairs; pair++, rows += 2 * rowBytes, gradients += 2 * rowBytes) {
    const a = rows;
    const b = rows + rowBytes;
    const squareA = dot(a, a, rowBytes);
    const squareB = dot(b, b, rowBytes);
    if (squareA * squareB === 0) continue;
    const scale: f32 = 1 / sqrt<f32>(squareA * squareB);
    const cosine = scale * dot(a, b, rowBytes);
    const error = cosine - load<f32>(targets + 4 * pair);
    loss += error * error;
    addScaled(b, 2 * error * scale, gradients, rowBytes);
    addScaled(a, (-2 * error * cosine) / squareA, gradients, rowBytes);
    addScaled(a, 2 * error * scale, gradients + rowBytes, rowBytes);
    addScaled(b, (-2 * error * cosine) / squareB, gradients + rowBytes, rowBytes);
  }
  return loss;
}

/** One step of Adam (Kingma and Ba, 2015), with decays of 0.9 and 0.99. It clears the gradients. */
export function adamStep(values: usize, gradients: usize, moments: usize, bytes: usize, rate: f32, step: i32): void {
  const corrected = f32((rate * Math.sqrt(1 - Math.pow(0.99, step))) / (1 - Math.pow(0.9, step)));
  const size = splat(corrected);
  const meanDecay = pinned(0.9);
  const meanGain = pinned(0.1);
  const squareDecay = pinned(0.99);
  const squareGain = pinned(0.01);
  const floor = pinned(1e-8);
  for (let at: usize = 0; at < bytes; at += LANE_BYTES) {
    const gradient = loadLane(gradients + at);
    const mean = add(mul(meanDecay, loadLane(moments + at)), mul(meanGain, gradient));
    const square = add(mul(squareDecay, loadLane(moments + bytes + at)), mul(squareGain, mul(gradient, gradient)));
    const change = div(mul(size, mean), add(root(square), floor));
    storeLane(values + at, sub(loadLane(values + at), change));
    storeLane(moments + at, mean);
    storeLane(moments + bytes + at, square);
    storeLane(gradients + at, zero());
  }
}
