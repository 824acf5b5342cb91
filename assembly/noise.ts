import { addWords, mulWords, shiftRight, splatWord, xor } from "./lanes";

const GOLDEN = i32(0x9e3779b9);

/** Random bits for each of `indices`, from the stream that `key` names. */
export function noise(key: i32, indices: Words): Words {
  let words = mulWords(addWords(indices, splatWord(key)), splatWord(GOLDEN));
  words = mulWords(xor(words, shiftRight(words, 16)), splatWord(0x21f0aaad));
  return xor(words, shiftRight(words, 15));
}

/** Uniform in [0, 1), for one index. */
export function fraction(key: i32, index: i32): f32 {
  let word = (index + key) * GOLDEN;
  word = (word ^ (word >>> 16)) * 0x21f0aaad;
  word = (word ^ (word >>> 15)) * 0x735a2d97;
  return f32(word >>> 8) / 16777216;
}
