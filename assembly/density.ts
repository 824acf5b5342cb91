// Kernel density estimation: the mean of exp(−distance² / 2σ²) over a triple's support, in log space.
import { exp2 } from "./exponential";
import { GROUP_BYTES, LANE_BYTES, add, atLeast, fold, loadLane, maskBits, mul, splat, sub, zero } from "./lanes";
import { padded } from "./rows";
import { dot, squaredDistance } from "./sums";

/** out[i] = ‖point − rows[i]‖² */
export function squaredDistances(point: usize, rows: usize, count: usize, rowBytes: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<f32>(out + 4 * row, squaredDistance(point, rows + row * rowBytes, rowBytes));
  }
}

/** out[i] = ‖rows[i]‖² / 2 */
export function halfSquares(rows: usize, count: usize, rowBytes: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++, rows += rowBytes)
    store<f32>(out + 4 * row, dot(rows, rows, rowBytes) / 2);
}

/** log(mean(exp(−distance / 2σ²))). The terms underflow, so each is taken relative to the largest. */
function logMeanKernel(distances: usize, count: usize, least: f32, variance: f32): f32 {
  if (count === 0) return -Infinity;
  const bytes: usize = 4 * count;
  for (let at = bytes; at % GROUP_BYTES; at += 4) store<f32>(distances + at, Infinity);
  const scale = splat(Mathf.LOG2E / (2 * variance));
  let total: f32 = 0;
  for (let first: usize = 0; first < GROUP_BYTES; first += LANE_BYTES) {
    let sum = zero();
    for (let at = first; at - first < bytes; at += GROUP_BYTES) {
      sum = add(sum, exp2(mul(scale, sub(splat(least), loadLane(distances + at)))));
    }
    total = fold(total, sum);
  }
  return Mathf.log(total / f32(count)) - least / (2 * variance);
}

/** The log-density of each listed candidate as one query's answer. See src/kernels/abi/density.ts. */
export function logDensities(
  ids: usize,
  count: usize,
  candidates: usize,
  answers: usize,
  answerCount: usize,
  anchor: usize,
  anchorIndex: u32,
  anchors: usize,
  starts: usize,
  rivals: usize,
  rowBytes: usize,
  variance: f32,
  scratch: usize,
  out: usize,
): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const id = load<u32>(ids + at);
    const candidate = candidates + id * rowBytes;
    let least: f32 = Infinity;
    let terms: usize = 0;
    for (; terms < answerCount; terms++) {
      const distance = squaredDistance(candidate, candidates + load<u32>(answers + 4 * terms) * rowBytes, rowBytes);
      store<f32>(scratch + 4 * terms, distance);
      least = select(distance, least, distance < least);
    }
    for (let rival = load<u32>(starts + 4 * id), end = load<u32>(starts + 4 * id, 4); rival < end; rival++) {
      const index = load<u32>(rivals + 4 * rival);
      // A fact that shares both ends has been counted among the answers.
      if (index === anchorIndex) continue;
      const distance = squaredDistance(anchor, anchors + index * rowBytes, rowBytes);
      store<f32>(scratch + 4 * terms++, distance);
      least = select(distance, least, distance < least);
    }
    store<f32>(out + at, logMeanKernel(scratch, terms, least, variance));
  }
}

/** Sets a column's bit where product − half ≥ bar − tolerance, which says that the column lies near the row's point. */
export function markNear(
  products: usize,
  rowCount: usize,
  columnCount: usize,
  halves: usize,
  bars: usize,
  tolerance: f32,
  owners: usize,
  firstColumn: usize,
): void {
  const bytes: usize = 4 * padded(columnCount);
  for (let row: usize = 0; row < rowCount; row++, products += bytes) {
    const bar = splat(max(load<f32>(bars + 4 * row) - tolerance, -f32.MAX_VALUE));
    let word: usize = load<u32>(owners + 4 * row) + firstColumn / 8;
    for (let start: usize = 0; start < bytes; start += 128, word += 4) {
      let bits = 0;
      for (let at = start, end = min(start + 128, bytes); at < end; at += LANE_BYTES) {
        bits |= maskBits(atLeast(sub(loadLane(products + at), loadLane(halves + at)), bar)) << i32(at / 4);
      }
      store<i32>(word, load<i32>(word) | bits);
    }
  }
}
