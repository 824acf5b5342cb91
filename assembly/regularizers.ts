import {
  GROUP_BYTES,
  LANE_BYTES,
  PANEL_BYTES,
  add,
  addWords,
  counting,
  greaterWords,
  keep,
  loadLane,
  mul,
  pinnedWord,
  root,
  shiftLeft,
  splat,
  splatWord,
  storeLane,
} from "./lanes";
import { GOLDEN, noise, seedsOf } from "./noise";

/**
 * Zeroes each value with the given chance, and scales up the rest. The key decides which, so the same call on the
 * gradients is the backward pass.
 */
export function dropOut(values: usize, bytes: usize, chance: f32, key: i32): void {
  const threshold = splatWord(i32((f64(chance) - 0.5) * 4294967296));
  const scale = splat(1 / (1 - chance));
  const step = pinnedWord(8 * GOLDEN);
  for (let first: usize = 0; first < min(bytes, GROUP_BYTES); first += LANE_BYTES) {
    let seeds = seedsOf(key, counting(i32(first / 4)));
    let at = values + first;
    do {
      // Each half of a word decides one value.
      const bits = noise(seeds);
      storeLane(at, keep(mul(loadLane(at), scale), greaterWords(bits, threshold)));
      const far = keep(mul(load<Lane>(at, GROUP_BYTES), scale), greaterWords(shiftLeft(bits, 16), threshold));
      store<Lane>(at, far, GROUP_BYTES);
      seeds = addWords(seeds, step);
    } while ((at += PANEL_BYTES) < values + bytes);
  }
}

/** Adds the gradient of N3, weight · Σ|z|³ over each row's complex numbers. */
export function addCubicPenalty(rows: usize, count: usize, rowBytes: usize, weight: f32, gradients: usize): void {
  const half = rowBytes / 2;
  const scale = splat(3 * weight);
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes) {
    let re = rows + row;
    let to = gradients + row;
    const end = re + half;
    do {
      const a = loadLane(re);
      const b = loadLane(re + half);
      const pull = mul(scale, root(add(mul(a, a), mul(b, b))));
      const imaginary = add(loadLane(to + half), mul(pull, b));
      storeLane(to, add(loadLane(to), mul(pull, a)));
      storeLane(to + half, imaginary);
      to += LANE_BYTES;
    } while ((re += LANE_BYTES) < end);
  }
}
