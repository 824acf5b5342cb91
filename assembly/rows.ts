// Moving and scaling padded rows.
import {
  LANE_BYTES,
  add,
  fold,
  foldLargest,
  larger,
  loadLane,
  loadNext,
  magnitude,
  mul,
  splat,
  storeLane,
  sub,
  zero,
} from "./lanes";
import { dot } from "./sums";

/** `count` rounded up to whole panels of eight. */
export function padded(count: usize): usize {
  return (count + 7) & ~7;
}

/** Cheaper than `memory.copy` for a row, which is a call into the engine. */
export function copyRow(from: usize, to: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 2 * LANE_BYTES) {
    storeLane(to + at, loadLane(from + at));
    store<Lane>(to + at, loadNext<Lane>(from + at), LANE_BYTES);
  }
}

export function clear(values: usize, bytes: usize): void {
  for (let at = values; at < values + bytes; at += 2 * LANE_BYTES) {
    storeLane(at, zero());
    store<Lane>(at, zero(), LANE_BYTES);
  }
}

/** out[i] = table[ids[i]] */
export function gatherRows(table: usize, ids: usize, count: usize, rowBytes: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    copyRow(table + load<u32>(ids + 4 * row) * rowBytes, out + row * rowBytes, rowBytes);
  }
}

/** to += factor · from */
export function addScaled(from: usize, factor: f32, to: usize, bytes: usize): void {
  const scale = splat(factor);
  for (let at: usize = 0; at < bytes; at += 2 * LANE_BYTES) {
    const source = from + at;
    const target = to + at;
    storeLane(target, add(loadLane(target), mul(scale, loadLane(source))));
    store<Lane>(target, add(loadNext<Lane>(target), mul(scale, loadNext<Lane>(source))), LANE_BYTES);
  }
}

/** values *= factor */
export function scaleValues(values: usize, bytes: usize, factor: f32): void {
  const scale = splat(factor);
  for (let at = values; at < values + bytes; at += LANE_BYTES) storeLane(at, mul(scale, loadLane(at)));
}

/** Scales each row to length 1. A row of zeros stays so. */
export function normalizeRows(rows: usize, count: usize, rowBytes: usize): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    const length = sqrt<f32>(dot(row, row, rowBytes));
    if (length > 0) scaleValues(row, rowBytes, 1 / length);
  }
}

/** max |value| */
export function largestMagnitude(values: usize, bytes: usize): f32 {
  let even = zero();
  let odd = zero();
  for (let at = values; at < values + bytes; at += 2 * LANE_BYTES) {
    even = larger(even, magnitude(loadLane(at)));
    odd = larger(odd, magnitude(loadNext<Lane>(at)));
  }
  return foldLargest(0, larger(even, odd));
}

/** Whether no value is NaN or infinite: only then is every x − x zero. */
export function allFinite(values: usize, bytes: usize): bool {
  let sum = zero();
  for (let at = values; at < values + bytes; at += LANE_BYTES) sum = add(sum, sub(loadLane(at), loadLane(at)));
  return fold(0, sum) === 0;
}
