// memories += sparse matrix · index vectors. The product waits on memory, not arithmetic, so index vectors are kept
// in 16 bits and in strips of 32 coordinates: a label's part of a strip is one cache line, and the lines of one
// band of columns stay in the cache.
import {
  LANE_BYTES,
  add,
  addWords,
  and,
  broadcast,
  fromBits,
  loadLane,
  mul,
  or,
  pinnedWord,
  shiftLeft,
  shiftRight,
  splat,
  storeLane,
  zero,
} from "../lanes";

/** Word k of a line holds the high halves of floats k (in its low half) and k + 16 (in its high half). */
const LINE_BYTES: usize = 64;
const HIGH_HALF = i32(0xffff0000);

/** Rounds rows of floats to bfloat16, into consecutive lines of each strip. */
export function packStrips(rows: usize, count: usize, rowBytes: usize, lines: usize, stripBytes: usize): void {
  const half = pinnedWord(0x8000);
  const mask = pinnedWord(HIGH_HALF);
  for (let row: usize = 0; row < count; row++) {
    let line = lines + row * LINE_BYTES;
    for (const end = rows + rowBytes; rows < end; rows += 2 * LINE_BYTES, line += stripBytes) {
      for (let at: usize = 0; at < LINE_BYTES; at += LANE_BYTES) {
        const low = shiftRight(addWords(load<Words>(rows + at), half), 16);
        const high = and(addWords(load<Words>(rows + at, LINE_BYTES), half), mask);
        store<Words>(line + at, or(low, high));
      }
    }
  }
}

function addLow(sum: Lane, weight: Lane, words: Words): Lane {
  return add(sum, mul(weight, fromBits(shiftLeft(words, 16))));
}

function addHigh(sum: Lane, weight: Lane, words: Words, mask: Words): Lane {
  return add(sum, mul(weight, fromBits(and(words, mask))));
}

function addTo(out: usize, factor: Lane, low: Lane, high: Lane): void {
  storeLane(out, add(loadLane(out), mul(factor, low)));
  storeLane(out + LINE_BYTES, add(loadLane(out + LINE_BYTES), mul(factor, high)));
}

/** Adds to 32 floats of each row's memory `factor` times the weighted sum of its columns' lines in one strip. */
export function accumulateStrip(
  piece: usize,
  bytes: usize,
  factor: f32,
  strip: usize,
  memories: usize,
  rowBytes: usize,
): void {
  const mask = pinnedWord(HIGH_HALF);
  for (let header = piece; header < piece + bytes;) {
    const memory = memories + load<u32>(header) * rowBytes;
    const end = header + 8 + 8 * load<u32>(header, 4);
    for (let first: usize = 0; first < LINE_BYTES; first += 4 * LANE_BYTES) {
      let low0 = zero();
      let low1 = low0;
      let low2 = low0;
      let low3 = low0;
      let high0 = low0;
      let high1 = low0;
      let high2 = low0;
      let high3 = low0;
      const lines = strip + first;
      for (let entry = header + 8; entry < end; entry += 8) {
        const line = lines + load<u32>(entry) * LINE_BYTES;
        const weight = broadcast<Lane>(entry + 4);
        let words = load<Words>(line);
        low0 = addLow(low0, weight, words);
        high0 = addHigh(high0, weight, words, mask);
        words = load<Words>(line, LANE_BYTES);
        low1 = addLow(low1, weight, words);
        high1 = addHigh(high1, weight, words, mask);
        words = load<Words>(line, 2 * LANE_BYTES);
        low2 = addLow(low2, weight, words);
        high2 = addHigh(high2, weight, words, mask);
        words = load<Words>(line, 3 * LANE_BYTES);
        low3 = addLow(low3, weight, words);
        high3 = addHigh(high3, weight, words, mask);
      }
      const scale = splat(factor);
      addTo(memory + first, scale, low0, high0);
      addTo(memory + first + LANE_BYTES, scale, low1, high1);
      addTo(memory + first + 2 * LANE_BYTES, scale, low2, high2);
      addTo(memory + first + 3 * LANE_BYTES, scale, low3, high3);
    }
    header = end;
  }
}
