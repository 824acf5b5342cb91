import { LANE_BYTES, atLeast, loadLane, maskBits, splat } from "../lanes";
import { padded } from "../rows";

/** Writes the places of the scores that reach `bar`, each plus `first`, and returns how many there are. */
export function listAtLeast(scores: usize, count: usize, bar: f32, first: u32, out: usize): usize {
  // The padding is −∞, and must never pass.
  const bars = splat(max(bar, -f32.MAX_VALUE));
  let listed: usize = 0;
  for (let at: usize = 0; at < 4 * padded(count); at += LANE_BYTES) {
    for (let bits = maskBits(atLeast(loadLane(scores + at), bars)); bits; bits &= bits - 1) {
      store<u32>(out + 4 * listed++, first + u32(at / 4) + ctz(bits));
    }
  }
  return listed;
}
