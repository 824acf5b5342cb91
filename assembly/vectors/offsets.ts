import { LANE_BYTES, add, foldLargest, larger, loadLane, splat, storeLane, sub } from "../lanes";
import { padded } from "../rows";
import { keepBest } from "../select";

const DOT = 1;

function offset(a: usize, b: usize, c: usize, at: usize): Lane {
  return add(sub(loadLane(b + at), loadLane(a + at)), loadLane(c + at));
}

/**
 * `keepBest` for queries b − a + c, whose dot products come from those of a, b and c. `scores` has a row for each term,
 * and `questions` three words for each query: the rows of its terms. `scratch` holds one row of scores.
 */
export function keepBestOffsets(
  scores: usize,
  questions: usize,
  queryCount: usize,
  candidateCount: usize,
  tolerance: f32,
  queries: usize,
  candidates: usize,
  rowBytes: usize,
  firstId: u32,
  top: usize,
  heaps: usize,
  scratch: usize,
): void {
  const bytes: usize = 4 * padded(candidateCount);
  for (let query: usize = 0; query < queryCount; query++, questions += 12, queries += rowBytes, heaps += 8 * top) {
    const a = scores + load<u32>(questions) * bytes;
    const b = scores + load<u32>(questions, 4) * bytes;
    const c = scores + load<u32>(questions, 8) * bytes;
    // Most blocks hold nothing for a query, and their greatest score shows it. Padding gives NaN, which `larger` skips.
    let even = splat(-Infinity);
    let odd = even;
    for (let at: usize = 0; at < bytes; at += 2 * LANE_BYTES) {
      even = larger(even, offset(a, b, c, at));
      odd = larger(odd, offset(a, b, c, at + LANE_BYTES));
    }
    if (foldLargest(-Infinity, larger(even, odd)) < load<f32>(heaps) - tolerance) continue;
    for (let at: usize = 0; at < bytes; at += LANE_BYTES) storeLane(scratch + at, offset(a, b, c, at));
    for (let at: usize = 4 * candidateCount; at < bytes; at += 4) store<f32>(scratch + at, -Infinity);
    keepBest(scratch, 1, candidateCount, tolerance, DOT, queries, candidates, rowBytes, firstId, top, heaps);
  }
}
