import { addWords, broadcast, mulWords, shiftRight, splatWord, xor } from "./lanes";

/** From one index's seed to the next. */
export const GOLDEN = i32(0x9e3779b9);
const MIXER = memory.data<i32>([0x21f0aaad]);

/** The seed of each of `indices`, in the stream that `key` names. */
export function seedsOf(key: i32, indices: Words): Words {
  return mulWords(addWords(indices, splatWord(key)), splatWord(GOLDEN));
}

/** Random bits for each seed. */
export function noise(seeds: Words): Words {
  const words = mulWords(xor(seeds, shiftRight(seeds, 16)), broadcast<Words>(MIXER));
  return xor(words, shiftRight(words, 15));
}

/** Uniform in [0, 1), for one index. */
export function fraction(key: i32, index: i32): f32 {
  let word = (index + key) * GOLDEN;
  word = (word ^ (word >>> 16)) * 0x21f0aaad;
  word = (word ^ (word >>> 15)) * 0x735a2d97;
  return f32(word >>> 8) / 16777216;
}
