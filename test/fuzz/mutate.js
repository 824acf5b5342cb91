// Seeded changes to a file's bytes.

/** Draws whole numbers below a limit, and items of a list. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  const below = (limit) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5;
    return Math.floor((((state ^ (state >>> 13)) >>> 0) / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const SIGNS = `\0 \t \n \r " ' , ; : # . - _ \\ < > [ ] { } | & = ? % / \ufeff \u0301 😀`.split(" ").concat(" ");
const WORDS = "0 -1 1e999 4294967296 NaN null [] {} __proto__ constructor \\ud800 &#xd800; %ff".split(" ");
const TOKENS = [...SIGNS, ...WORDS].map((token) => Buffer.from(token));

/** Long enough for time that grows as the square to pass the cap. */
const PUMPED_BYTES = 120_000;

const splice = (bytes, at, count, middle = []) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(middle), bytes.subarray(at + count)]);

const CHANGES = [
  (bytes, at, { below }) => splice(bytes, at, 1, [bytes[at] ^ (1 << below(8))]),
  (bytes, at, { below }) => splice(bytes, at, 1, [below(256)]),
  (bytes, at, { below }) => splice(bytes, at, 1 + below(16)),
  (bytes, at, { below, pick }) => splice(bytes, at, below(4), pick(TOKENS)),
  (bytes, at, { pick }) => splice(bytes, at, 0, pick(TOKENS)),
  (bytes, at, { below }) => splice(bytes, at, 0, bytes.subarray(below(bytes.length)).subarray(0, 1 + below(60))),
  (bytes, at) => bytes.subarray(0, at),
];

/** Repeats a token, or the few bytes at one place, many times over. */
function pump(bytes, { below, pick }) {
  const at = below(bytes.length);
  const unit = below(2) || at === bytes.length ? pick(TOKENS) : bytes.subarray(at, at + 1 + below(8));
  return splice(bytes, at, 0, Buffer.alloc(unit.length * Math.ceil(PUMPED_BYTES / unit.length), unit));
}

export function mutate(sample, random) {
  let bytes = Buffer.from(sample);
  for (let left = 1 + random.below(3); left > 0; left--) {
    bytes = random.pick(CHANGES)(bytes, random.below(bytes.length), random);
  }
  return random.below(8) === 0 ? pump(bytes, random) : bytes;
}
