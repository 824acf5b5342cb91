// Rows rounded to a byte a value. One query against a large table waits on memory, and a sketch is a quarter the size.
//
// A word holds one value from each quarter of its row, so its even bytes line up with the first half of a row that
// `roundRows` made, and its odd bytes with the second. Rows are padded to sixteen floats, and lie in transposed panels
// of eight, so that each has a position in a lane to itself and no sum crosses positions.
import {
  LANE_BYTES,
  PANEL_BYTES,
  add,
  addExcess,
  addWords,
  and,
  broadcast,
  dotPairs,
  larger,
  loadLane,
  loadNext,
  mul,
  or,
  pinned,
  pinnedWord,
  shiftLeft,
  shiftRight,
  splat,
  splatWord,
  storeLane,
  sub,
  toBits,
  toFloats,
  totalPairs,
  zero,
} from "../lanes";
import { SIGNED, roundRows, scaleFor, transpose } from "../pairs";
import { largestMagnitude, padded } from "../rows";
import { l1Distance, l1Norm } from "../sums";

const L1 = 0;
const PANEL_ROWS: usize = 8;
const LIMIT: f32 = 127;
/** Added to every value, so that bytes are unsigned. */
const BIAS = 128;
const BIASED: f32 = SIGNED + f32(BIAS);
const EVEN_BYTES = 0x00ff00ff;
/** Covers float32's own error. */
const MARGIN: f32 = 1.05;

function byteOf(at: usize, scale: Lane, rounder: Lane, mask: Words): Words {
  return and(toBits(add(mul(loadLane(at), scale), rounder)), mask);
}

/** Writes `rowBytes / 4` bytes for each row, and returns the scale. It uses one panel more than it fills. */
export function sketchRows(rows: usize, count: usize, rowBytes: usize, out: usize): f32 {
  const scale = scaleFor(largestMagnitude(rows, count * rowBytes), LIMIT);
  const scales = splat(scale);
  const rounder = pinned(BIASED);
  const mask = pinnedWord(0xff);
  const quarter = rowBytes / 4;
  const panelBytes = PANEL_ROWS * quarter;
  for (let first: usize = 0; first < count; first += PANEL_ROWS, out += panelBytes) {
    let to = out + panelBytes;
    for (let row = first; row < min(count, first + PANEL_ROWS); row++) {
      for (let at = rows + row * rowBytes, end = at + quarter; at < end; at += LANE_BYTES, to += LANE_BYTES) {
        let word = byteOf(at, scales, rounder, mask);
        word = or(word, shiftLeft(byteOf(at + quarter, scales, rounder, mask), 8));
        word = or(word, shiftLeft(byteOf(at + 2 * quarter, scales, rounder, mask), 16));
        store<Words>(to, or(word, shiftLeft(byteOf(at + 3 * quarter, scales, rounder, mask), 24)));
      }
    }
    transpose(out + panelBytes, PANEL_ROWS, quarter, out);
  }
  return scale;
}

class Products {
  step(sum: Words, values: Words, query: Words): Words {
    return addWords(sum, dotPairs(values, query));
  }
  finish(sum: Words): Words {
    return sum;
  }
}

class Gaps {
  step(sum: Words, values: Words, query: Words): Words {
    return addExcess(addExcess(sum, values, query), query, values);
  }
  finish(sum: Words): Words {
    return totalPairs(sum);
  }
}

/** out[i] = (start + Σ term(row i, query)) · factor + offset, over sketched rows of `bytes`. */
function sumRows<Terms>(
  sketch: usize,
  count: usize,
  bytes: usize,
  query: usize,
  start: i32,
  factor: f32,
  offset: f32,
  out: usize,
): void {
  const terms = changetype<Terms>(0);
  const mask = pinnedWord(EVEN_BYTES);
  const outBytes: usize = 4 * padded(count);
  for (let column: usize = 0; column < outBytes; column += 2 * LANE_BYTES) {
    let words = sketch + (column / PANEL_BYTES) * PANEL_ROWS * bytes + (column % PANEL_BYTES);
    let near = splatWord(0);
    let far = near;
    for (let at = query; at < query + bytes; at += 4, words += PANEL_BYTES) {
      const even = broadcast<Words>(at);
      const odd = broadcast<Words>(at + bytes);
      const nearWords = load<Words>(words);
      const farWords = loadNext<Words>(words);
      near = terms.step(terms.step(near, and(nearWords, mask), even), and(shiftRight(nearWords, 8), mask), odd);
      far = terms.step(terms.step(far, and(farWords, mask), even), and(shiftRight(farWords, 8), mask), odd);
    }
    storeLane(out + column, scaled(terms.finish(near), start, factor, offset));
    storeLane(out + column + LANE_BYTES, scaled(terms.finish(far), start, factor, offset));
  }
  for (let at: usize = 4 * count; at < outBytes; at += 4) store<f32>(out + at, -Infinity);
}

function scaled(sum: Words, start: i32, factor: f32, offset: f32): Lane {
  return add(mul(toFloats(addWords(sum, splatWord(start))), splat(factor)), splat(offset));
}

function scoreDots(
  query: usize,
  sketch: usize,
  count: usize,
  rowBytes: usize,
  scale: f32,
  out: usize,
  pairs: usize,
): f32 {
  const bytes = rowBytes / 4;
  const queryScale = scaleFor(largestMagnitude(query, rowBytes), 4096);
  roundRows(query, 1, rowBytes, queryScale, SIGNED, pairs);
  let bias = 0;
  for (let at = pairs; at < pairs + 2 * bytes; at += 2) bias += BIAS * i32(load<i16>(at));
  const factor: f32 = 1 / (queryScale * scale);
  sumRows<Products>(sketch, count, bytes, pairs, -bias, factor, 0, out);
  // Rounding moves each value by at most half a step: first the row's, then the query's.
  return (MARGIN / 2) * (l1Norm(query, rowBytes) / scale + f32(bytes) * LIMIT * factor);
}

function scoreGaps(
  query: usize,
  sketch: usize,
  count: usize,
  rowBytes: usize,
  scale: f32,
  out: usize,
  pairs: usize,
): f32 {
  const bytes = rowBytes / 4;
  // The part of the query that lies outside the rows' range is equally far from all of them.
  const clamped = pairs + rowBytes;
  const least = splat(-LIMIT / scale);
  for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
    storeLane(clamped + at, sub(zero(), larger(sub(zero(), larger(loadLane(query + at), least)), least)));
  }
  const outside = l1Distance(query, clamped, rowBytes);
  roundRows(clamped, 1, rowBytes, scale, BIASED, pairs);
  sumRows<Gaps>(sketch, count, bytes, pairs, 0, -1 / scale, -outside, out);
  return (MARGIN * f32(bytes)) / scale + 1e-4 * outside;
}

/** Scores one query against sketched rows, and returns the most that a result can differ from the exact score. */
export function scoreSketch(
  comparator: i32,
  query: usize,
  sketch: usize,
  count: usize,
  rowBytes: usize,
  scale: f32,
  out: usize,
  scratch: usize,
): f32 {
  return comparator === L1
    ? scoreGaps(query, sketch, count, rowBytes, scale, out, scratch)
    : scoreDots(query, sketch, count, rowBytes, scale, out, scratch);
}
