// Rows rounded to a byte a value. One query against a large table waits on memory, and a sketch is a quarter the size.
//
// A word holds one value from each quarter of its row, so its even bytes line up with the first half of a row that
// `roundRows` made, and its odd bytes with the second. Rows are padded to sixteen floats.
import {
  LANE_BYTES,
  add,
  addExcess,
  addWords,
  and,
  dotPairs,
  foldWords,
  larger,
  loadLane,
  mul,
  or,
  shiftLeft,
  shiftRight,
  splat,
  splatWord,
  storeLane,
  sub,
  toBits,
  totalPairs,
  zero,
} from "../lanes";
import { SIGNED, roundRows, scaleFor } from "../pairs";
import { largestMagnitude } from "../rows";
import { l1Distance, l1Norm } from "../sums";

const L1 = 0;
const LIMIT: f32 = 127;
/** Added to every value, so that bytes are unsigned. */
const BIAS = 128;
const BIASED: f32 = SIGNED + f32(BIAS);
const EVEN_BYTES = 0x00ff00ff;
/** Covers float32's own error. */
const MARGIN: f32 = 1.05;

function byteOf(at: usize, scale: Lane): Words {
  return and(toBits(add(mul(loadLane(at), scale), splat(BIASED))), splatWord(0xff));
}

/** Writes `rowBytes / 4` bytes for each row, and returns the scale that they were rounded at. */
export function sketchRows(rows: usize, count: usize, rowBytes: usize, out: usize): f32 {
  const scale = scaleFor(largestMagnitude(rows, count * rowBytes), LIMIT);
  const scales = splat(scale);
  const quarter = rowBytes / 4;
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    for (let at = row; at < row + quarter; at += LANE_BYTES, out += LANE_BYTES) {
      const low = or(byteOf(at, scales), shiftLeft(byteOf(at + quarter, scales), 8));
      const high = or(byteOf(at + 2 * quarter, scales), shiftLeft(byteOf(at + 3 * quarter, scales), 8));
      store<Words>(out, or(low, shiftLeft(high, 16)));
    }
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

/** Σ term(row, query) over one sketched row of `bytes`. */
function sumRow<Terms>(row: usize, bytes: usize, query: usize): i32 {
  const terms = changetype<Terms>(0);
  const mask = splatWord(EVEN_BYTES);
  const second = query + bytes;
  let even = splatWord(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += LANE_BYTES) {
    const words = load<Words>(row + at);
    even = terms.step(even, and(words, mask), load<Words>(query + at));
    odd = terms.step(odd, and(shiftRight(words, 8), mask), load<Words>(second + at));
  }
  return foldWords(0, addWords(terms.finish(even), terms.finish(odd)));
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
  for (let row: usize = 0; row < count; row++) {
    store<f32>(out + 4 * row, f32(sumRow<Products>(sketch + row * bytes, bytes, pairs) - bias) * factor);
  }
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
  const factor: f32 = -1 / scale;
  for (let row: usize = 0; row < count; row++) {
    store<f32>(out + 4 * row, f32(sumRow<Gaps>(sketch + row * bytes, bytes, pairs)) * factor - outside);
  }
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
