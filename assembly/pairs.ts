// Rounds floats to 16-bit integers, two to a word, and arranges them for `tile`. Integer sums are exact in any order,
// and run two to four times as fast as float ones.
import { LANE_BYTES, PANEL_BYTES, add, loadLane, mul, pairOf, pinned, splat, toBits, transposeSquare } from "./lanes";

/** Adding 1.5 · 2²³ rounds a float, and leaves the integer in its low bits. */
export const SIGNED: f32 = 12582912;
/** The same, with 2¹⁵ added, so that order is kept among unsigned integers. */
export const UNSIGNED: f32 = SIGNED + 32768;

/** The factor that takes `reach` to `limit`. Values too small for that to be finite round to zero. */
export function scaleFor(reach: f32, limit: f32): f32 {
  return limit / max<f32>(reach, 1e-14);
}

/** One word for each float of `low` and the float at the same place in `high`. */
export function roundPairs(low: usize, high: usize, bytes: usize, scale: Lane, rounder: Lane, out: usize): void {
  const end = out + bytes;
  do {
    const first = toBits(add(mul(loadLane(low), scale), rounder));
    const second = toBits(add(mul(loadLane(high), scale), rounder));
    store<Words>(out, pairOf(first, second));
    low += LANE_BYTES;
    high += LANE_BYTES;
    out += LANE_BYTES;
  } while (out < end);
}

/** Rows of half the length, each pairing a row's first half with its second. */
export function roundRows(rows: usize, count: usize, rowBytes: usize, scale: f32, rounder: f32, out: usize): void {
  const half = rowBytes / 2;
  if (count === 0) return;
  const end = rows + count * rowBytes;
  const scales = splat(scale);
  const rounders = pinned(rounder);
  do {
    inline.always(roundPairs(rows, rows + half, half, scales, rounders, out));
    rows += rowBytes;
    out += half;
  } while (rows < end);
}

/** Transposes `count` rows of words or floats. Both sides must be multiples of four. */
export function transpose(rows: usize, count: usize, rowBytes: usize, out: usize): void {
  const outBytes: usize = 4 * count;
  for (let down: usize = 0; down < outBytes; down += LANE_BYTES) {
    for (let across: usize = 0; across < rowBytes; across += LANE_BYTES) {
      transposeSquare(rows + (down / 4) * rowBytes + across, rowBytes, out + (across / 4) * outBytes + down, outBytes);
    }
  }
}

/**
 * Rounds rows into the columns of a side of `tile`, in panels of `4 · rowBytes`. It uses one panel more than it fills, and
 * leaves the columns past `count` undefined.
 */
export function roundColumns(rows: usize, count: usize, rowBytes: usize, scale: f32, rounder: f32, out: usize): void {
  const panelBytes = (PANEL_BYTES / 4) * (rowBytes / 2);
  for (let row: usize = 0; row < count; row += 8, out += panelBytes) {
    roundRows(rows + row * rowBytes, min<usize>(8, count - row), rowBytes, scale, rounder, out + panelBytes);
    transpose(out + panelBytes, 8, rowBytes / 2, out);
  }
}
