// Reads blocks of scores: a row for each query, padded to eight with −∞.
//
// Scores that come from `scoreBlock` are only within `tolerance` of the truth, so any that could change an outcome is
// computed again from the rows. Results are exact. With a tolerance of 0 the scores are taken as they are, and the
// rows are never read. Most rows hold no score that matters, which their largest shows at a third of the cost.
import { score } from "./comparators/index";
import { LANE_BYTES, addWords, atLeast, foldWords, greater, loadLane, maskBits, splat, splatWord, xor } from "./lanes";
import { largest, padded } from "./rows";

/** Sets to −∞ the scores of each query's own list of ids: `ranges` has its start and end in the sorted words of `ids`. */
export function maskListed(
  scores: usize,
  queryCount: usize,
  candidateCount: usize,
  firstId: u32,
  ids: usize,
  ranges: usize,
): void {
  for (let query: usize = 0; query < queryCount; query++, scores += 4 * padded(candidateCount)) {
    let low = load<u32>(ranges + 8 * query);
    const end = load<u32>(ranges + 8 * query, 4);
    for (let high = end; low < high;) {
      const middle = low + (high - low) / 2;
      if (load<u32>(ids + 4 * middle) < firstId) low = middle + 1;
      else high = middle;
    }
    for (; low < end; low++) {
      const column = load<u32>(ids + 4 * low) - firstId;
      if (column >= candidateCount) break;
      store<f32>(scores + 4 * column, -Infinity);
    }
  }
}

/** Adds to each query's two `counts` the candidates that beat its entry of `targets`, and those that tie with it. */
export function countBetter(
  scores: usize,
  queryCount: usize,
  candidateCount: usize,
  tolerance: f32,
  comparator: i32,
  queries: usize,
  candidates: usize,
  rowBytes: usize,
  targets: usize,
  counts: usize,
): void {
  const bytes: usize = 4 * padded(candidateCount);
  for (let query: usize = 0; query < queryCount; query++, scores += bytes, queries += rowBytes, counts += 8) {
    const target = load<f32>(targets + 4 * query);
    if (largest(scores, bytes, -Infinity) < target - tolerance) continue;
    const high = splat(target + tolerance);
    const low = splat(target - tolerance);
    let surely = splatWord(0);
    let better = 0;
    let tied = 0;
    // Doubts are gathered 32 at a time: one branch for each would mostly be mispredicted.
    for (let start: usize = 0; start < bytes; start += 128) {
      let doubts = 0;
      for (let at = start, end = min(start + 128, bytes); at < end; at += LANE_BYTES) {
        const lane = loadLane(scores + at);
        const above = greater(lane, high);
        surely = addWords(surely, above);
        doubts |= maskBits(xor(above, atLeast(lane, low))) << i32(at / 4);
      }
      for (; doubts; doubts &= doubts - 1) {
        const column = start / 4 + ctz(doubts);
        const exact = tolerance === 0 ? target : score(comparator, queries, candidates + column * rowBytes, rowBytes);
        better += i32(exact > target);
        tied += i32(exact === target);
      }
    }
    store<i32>(counts, load<i32>(counts) + better - foldWords(0, surely));
    store<i32>(counts, load<i32>(counts, 4) + tied, 4);
  }
}

/** Among equal scores the lower id is the better. */
function isWorse(entry: usize, value: f32, id: u32): bool {
  const held = load<f32>(entry);
  return held < value || (held === value && load<u32>(entry, 4) > id);
}

/** Puts a candidate in place of the root of a heap whose root is its worst entry. */
function replaceWorst(heap: usize, size: usize, value: f32, id: u32): void {
  let parent: usize = 0;
  for (let child: usize = 1; child < size; child = 2 * parent + 1) {
    const entry = heap + 8 * child;
    if (child + 1 < size && isWorse(entry + 8, load<f32>(entry), load<u32>(entry, 4))) child++;
    if (!isWorse(heap + 8 * child, value, id)) break;
    store<u64>(heap + 8 * parent, load<u64>(heap + 8 * child));
    parent = child;
  }
  store<f32>(heap + 8 * parent, value);
  store<u32>(heap + 8 * parent, id, 4);
}

/** Offers each candidate to its query's heap of the `top` best: pairs of score and id, which start at −∞. */
export function keepBest(
  scores: usize,
  queryCount: usize,
  candidateCount: usize,
  tolerance: f32,
  comparator: i32,
  queries: usize,
  candidates: usize,
  rowBytes: usize,
  firstId: u32,
  top: usize,
  heaps: usize,
): void {
  const bytes: usize = 4 * padded(candidateCount);
  for (let query: usize = 0; query < queryCount; query++, scores += bytes, queries += rowBytes, heaps += 8 * top) {
    if (largest(scores, bytes, -Infinity) < load<f32>(heaps) - tolerance) continue;
    let bar = splat(max(load<f32>(heaps) - tolerance, -f32.MAX_VALUE));
    for (let at: usize = 0; at < bytes; at += LANE_BYTES) {
      for (let hopes = maskBits(atLeast(loadLane(scores + at), bar)); hopes; hopes &= hopes - 1) {
        const column = at / 4 + ctz(hopes);
        const exact =
          tolerance === 0
            ? load<f32>(scores + 4 * column)
            : score(comparator, queries, candidates + column * rowBytes, rowBytes);
        const id = firstId + u32(column);
        if (!isWorse(heaps, exact, id)) continue;
        replaceWorst(heaps, top, exact, id);
        bar = splat(max(load<f32>(heaps) - tolerance, -f32.MAX_VALUE));
      }
    }
  }
}
