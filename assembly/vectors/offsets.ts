import { LANE_BYTES, add, loadLane, loadNext, storeLane, sub } from "../lanes";
import { padded } from "../rows";

/**
 * The dot products of b − a + c, from those of a, b and c. `scores` has a row for each term, and `questions` three
 * words for each question: the rows of its terms. Rows of both `scores` and `out` are padded to eight with −∞.
 */
export function offsetScores(scores: usize, candidateCount: usize, questions: usize, count: usize, out: usize): void {
  const bytes: usize = 4 * padded(candidateCount);
  for (const end = questions + 12 * count; questions < end; questions += 12, out += bytes) {
    const a = scores + load<u32>(questions) * bytes;
    const b = scores + load<u32>(questions, 4) * bytes;
    const c = scores + load<u32>(questions, 8) * bytes;
    for (let at: usize = 0; at < bytes; at += 2 * LANE_BYTES) {
      storeLane(out + at, add(sub(loadLane(b + at), loadLane(a + at)), loadLane(c + at)));
      store<Lane>(
        out + at,
        add(sub(loadNext<Lane>(b + at), loadNext<Lane>(a + at)), loadNext<Lane>(c + at)),
        LANE_BYTES,
      );
    }
    for (let at: usize = 4 * candidateCount; at < bytes; at += 4) store<f32>(out + at, -Infinity);
  }
}
