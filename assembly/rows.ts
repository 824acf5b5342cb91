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
  pinned,
  splat,
  storeBoth,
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
  const end = to + bytes;
  do {
    storeBoth(to, loadLane(from), loadNext<Lane>(from));
    from += 2 * LANE_BYTES;
  } while ((to += 2 * LANE_BYTES) < end);
}

export function clear(values: usize, bytes: usize): void {
  if (bytes === 0) return;
  const end = values + bytes;
  do storeBoth(values, zero(), zero());
  while ((values += 2 * LANE_BYTES) < end);
}

/** Scattered rows are fetched this many at a time. */
export const FETCHED_ROWS: usize = 32;

/**
 * Reads a word of each of a row's first cache lines. WebAssembly cannot prefetch, but a short loop of these has dozens
 * of rows on their way at once, where one that also works on them has two or three.
 */
export function fetchRow(row: usize, rowBytes: usize): void {
  const end = row + min<usize>(rowBytes, 512);
  do load<i32>(row);
  while ((row += 64) < end);
}

/** out[i] = table[ids[i]] */
export function gatherRows(table: usize, ids: usize, count: usize, rowBytes: usize, out: usize): void {
  for (let first: usize = 0; first < count; first += FETCHED_ROWS) {
    const end = min(count, first + FETCHED_ROWS);
    for (let row = first; row < end; row++) fetchRow(table + load<u32>(ids + 4 * row) * rowBytes, rowBytes);
    for (let row = first; row < end; row++) {
      copyRow(table + load<u32>(ids + 4 * row) * rowBytes, out + row * rowBytes, rowBytes);
    }
  }
}

/** to += factor · from */
export function addScaled(from: usize, factor: f32, to: usize, bytes: usize): void {
  if (bytes === 0) return;
  const scale = pinned(factor);
  const end = to + bytes;
  do {
    const near = add(loadLane(to), mul(scale, loadLane(from)));
    storeBoth(to, near, add(loadNext<Lane>(to), mul(scale, loadNext<Lane>(from))));
    from += 2 * LANE_BYTES;
  } while ((to += 2 * LANE_BYTES) < end);
}

/** values *= factor */
export function scaleValues(values: usize, bytes: usize, factor: f32): void {
  if (bytes === 0) return;
  const scale = splat(factor);
  const end = values + bytes;
  do storeBoth(values, mul(scale, loadLane(values)), mul(scale, loadNext<Lane>(values)));
  while ((values += 2 * LANE_BYTES) < end);
}

/** Scales each row to length 1. A row of zeros stays so. */
export function normalizeRows(rows: usize, count: usize, rowBytes: usize): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    const length = sqrt<f32>(dot(row, row, rowBytes));
    if (length > 0) scaleValues(row, rowBytes, 1 / length);
  }
}

/** The greatest of `least` and the values. */
export function largest(values: usize, bytes: usize, least: f32): f32 {
  if (bytes === 0) return least;
  const end = values + bytes;
  let most = splat(least);
  do most = larger(most, larger(loadLane(values), loadNext<Lane>(values)));
  while ((values += 2 * LANE_BYTES) < end);
  return foldLargest(least, most);
}

/** max |value| */
export function largestMagnitude(values: usize, bytes: usize): f32 {
  if (bytes === 0) return 0;
  const end = values + bytes;
  let even = zero();
  let odd = zero();
  do {
    even = larger(even, magnitude(loadLane(values)));
    odd = larger(odd, magnitude(loadNext<Lane>(values)));
  } while ((values += 2 * LANE_BYTES) < end);
  return foldLargest(0, larger(even, odd));
}

/** Whether no value is NaN or infinite: only then is every x − x zero. */
export function allFinite(values: usize, bytes: usize): bool {
  let sum = zero();
  for (let at = values; at < values + bytes; at += 2 * LANE_BYTES) {
    const near = loadLane(at);
    const far = loadNext<Lane>(at);
    sum = add(sum, add(sub(near, near), sub(far, far)));
  }
  return fold(0, sum) === 0;
}
