// The only file that knows SIMD from scalar. asconfig.json defines `Lane` (floats) and `Words` (32-bit integers)
// as four values wide in one build and one value wide in the other.
//
// Work that keeps to its own position in a lane gives the same bits in both. A sum across positions does too, if it
// takes each of a group's four positions in turn and ends each with `fold`:
//
//   for (let first = 0; first < GROUP_BYTES; first += LANE_BYTES) {      // once with SIMD, four times without
//     let sum = zero();
//     for (let at = first; at < bytes; at += GROUP_BYTES) sum = add(sum, loadLane(row + at));
//     total = fold(total, sum);
//   }
//
// V8 moves nothing out of a loop, and builds a constant lane from three instructions wherever it is used. So a hot loop
// takes its lanes from before it starts, with constants `pinned`, or loads them from a table.

export const LANE_BYTES: usize = ASC_FEATURE_SIMD ? 16 : 4;
/** Four floats: one SIMD lane, or four scalar ones. */
export const GROUP_BYTES: usize = 16;
/** Eight floats. Every row is padded with zeros to a multiple of this. */
export const PANEL_BYTES: usize = 32;

export function loadLane(at: usize): Lane {
  return load<Lane>(at);
}

/** The lane after the one at `at`. Its offset is part of the instruction, which a sum in the address is not. */
export function loadNext<T>(at: usize): T {
  return load<T>(at, LANE_BYTES);
}

export function storeLane(at: usize, lane: Lane): void {
  store<Lane>(at, lane);
}

export function storeNext(at: usize, lane: Lane): void {
  store<Lane>(at, lane, LANE_BYTES);
}

/** V8 keeps loads and stores in the order written, and loops run faster where both lanes are loaded first. */
export function storeBoth(at: usize, near: Lane, far: Lane): void {
  storeLane(at, near);
  storeNext(at, far);
}

export function splat(value: f32): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.splat(value);
  else return value;
}

export function zero(): Lane {
  return splat(0);
}

export function add(a: Lane, b: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.add(a, b);
  else return a + b;
}

export function sub(a: Lane, b: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.sub(a, b);
  else return a - b;
}

export function mul(a: Lane, b: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.mul(a, b);
  else return a * b;
}

export function div(a: Lane, b: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.div(a, b);
  else return a / b;
}

export function magnitude(a: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.abs(a);
  else return abs<f32>(a);
}

export function root(a: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.sqrt(a);
  else return sqrt<f32>(a);
}

/** `b` where it is greater, otherwise `a`: one instruction, which IEEE's maximum is not. */
export function larger(a: Lane, b: Lane): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.pmax(a, b);
  else return a < b ? b : a;
}

/** Adds the lane's values to `total`, first to last. */
export function fold(total: f32, lane: Lane): f32 {
  if (ASC_FEATURE_SIMD) {
    total = total + f32x4.extract_lane(lane, 0) + f32x4.extract_lane(lane, 1);
    return total + f32x4.extract_lane(lane, 2) + f32x4.extract_lane(lane, 3);
  } else return total + lane;
}

/** The greatest of `most` and the lane's values. */
export function foldLargest(most: f32, lane: Lane): f32 {
  if (ASC_FEATURE_SIMD) {
    lane = larger(lane, v128.shuffle<f32>(lane, lane, 2, 3, 0, 1));
    lane = larger(lane, v128.shuffle<f32>(lane, lane, 1, 0, 3, 2));
    return f32x4.extract_lane(larger(splat(most), lane), 0);
  } else return larger(most, lane);
}

// Masks: words of all ones or all zeros.

export function greater(a: Lane, b: Lane): Words {
  if (ASC_FEATURE_SIMD) return f32x4.gt(a, b);
  else return -i32(a > b);
}

export function atLeast(a: Lane, b: Lane): Words {
  if (ASC_FEATURE_SIMD) return f32x4.ge(a, b);
  else return -i32(a >= b);
}

export function equalWords(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.eq(a, b);
  else return -i32(a === b);
}

export function greaterWords(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.gt_s(a, b);
  else return -i32(a > b);
}

/** The lane where the mask is set, and zero elsewhere. */
export function keep(lane: Lane, mask: Words): Lane {
  return fromBits(and(toBits(lane), mask));
}

/** Zero where the mask is set, and the lane elsewhere. */
export function drop(lane: Lane, mask: Words): Lane {
  if (ASC_FEATURE_SIMD) return v128.andnot(lane, mask);
  else return keep(lane, ~mask);
}

/** One bit for each position of the mask, lowest first. */
export function maskBits(mask: Words): i32 {
  if (ASC_FEATURE_SIMD) return i32x4.bitmask(mask);
  else return mask & 1;
}

// Words.

export function toBits(lane: Lane): Words {
  if (ASC_FEATURE_SIMD) return lane;
  else return reinterpret<i32>(lane);
}

export function fromBits(words: Words): Lane {
  if (ASC_FEATURE_SIMD) return words;
  else return reinterpret<f32>(words);
}

export function toFloats(words: Words): Lane {
  if (ASC_FEATURE_SIMD) return f32x4.convert_i32x4_s(words);
  else return f32(words);
}

export function splatWord(value: i32): Words {
  if (ASC_FEATURE_SIMD) return i32x4.splat(value);
  else return value;
}

/** `first`, `first + 1` and so on, across the lane. */
export function counting(first: i32): Words {
  if (ASC_FEATURE_SIMD) return i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  else return first;
}

export function addWords(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.add(a, b);
  else return a + b;
}

export function mulWords(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.mul(a, b);
  else return a * b;
}

export function and(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return v128.and(a, b);
  else return a & b;
}

export function or(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return v128.or(a, b);
  else return a | b;
}

export function xor(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return v128.xor(a, b);
  else return a ^ b;
}

export function shiftLeft(a: Words, bits: i32): Words {
  if (ASC_FEATURE_SIMD) return i32x4.shl(a, bits);
  else return a << bits;
}

export function shiftRight(a: Words, bits: i32): Words {
  if (ASC_FEATURE_SIMD) return i32x4.shr_u(a, bits);
  else return a >>> bits;
}

export function foldWords(total: i32, words: Words): i32 {
  if (ASC_FEATURE_SIMD) {
    total += i32x4.extract_lane(words, 0) + i32x4.extract_lane(words, 1);
    return total + i32x4.extract_lane(words, 2) + i32x4.extract_lane(words, 3);
  } else return total + words;
}

// Pairs: two 16-bit integers in each word.

/** The low halves of the words of `low` and `high`, side by side. */
export function pairOf(low: Words, high: Words): Words {
  if (ASC_FEATURE_SIMD) return v128.shuffle<i16>(low, i32x4.shl(high, 16), 0, 9, 2, 11, 4, 13, 6, 15);
  else return (low & 0xffff) | (high << 16);
}

/** The sum of the two signed products in each word. */
export function dotPairs(a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.dot_i16x8_s(a, b);
  else return i32(i16(a)) * i32(i16(b)) + (a >> 16) * (b >> 16);
}

/** Adds max(a − b, 0) of each unsigned half to a running sum, which `totalPairs` reads. It must stay below 2¹⁶. */
export function addExcess(sum: Words, a: Words, b: Words): Words {
  if (ASC_FEATURE_SIMD) return i16x8.add(sum, i16x8.sub_sat_u(a, b));
  else {
    const low = (a & 0xffff) - (b & 0xffff);
    const high = (a >>> 16) - (b >>> 16);
    return sum + (low & ~(low >> 31)) + (high & ~(high >> 31));
  }
}

export function totalPairs(sum: Words): Words {
  if (ASC_FEATURE_SIMD) return i32x4.extadd_pairwise_i16x8_u(sum);
  else return sum;
}

// Constants for loops.

const ZERO = memory.data(4, 4);

/** As `splatWord`, but hidden from Binaryen, which would copy a constant into the loop that uses it. */
export function pinnedWord(value: i32): Words {
  return splatWord(value | load<i32>(ZERO));
}

export function pinned(value: f32): Lane {
  return fromBits(pinnedWord(reinterpret<i32>(value)));
}

// Moves, for a `T` that is `Lane` or `Words`.

/** The word at `at`, in every position. */
export function broadcast<T>(at: usize): T {
  if (ASC_FEATURE_SIMD) return v128.load32_splat(at);
  else return load<T>(at);
}

/** The same for one of the four words at `at`. A constant `index` becomes part of the instruction. */
export function broadcastOf<T>(at: usize, index: usize): T {
  if (!ASC_FEATURE_SIMD) return load<T>(at + 4 * index);
  else if (index === 0) return v128.load32_splat(at);
  else if (index === 1) return v128.load32_splat(at, 4);
  else if (index === 2) return v128.load32_splat(at, 8);
  else return v128.load32_splat(at, 12);
}

/** Transposes a square of words that is one lane wide. */
export function transposeSquare(from: usize, fromStride: usize, to: usize, toStride: usize): void {
  if (ASC_FEATURE_SIMD) {
    const a = v128.load(from);
    const b = v128.load(from + fromStride);
    const c = v128.load(from + 2 * fromStride);
    const d = v128.load(from + 3 * fromStride);
    const lowAb = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
    const lowCd = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
    const highAb = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
    const highCd = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
    v128.store(to, v128.shuffle<i64>(lowAb, lowCd, 0, 2));
    v128.store(to + toStride, v128.shuffle<i64>(lowAb, lowCd, 1, 3));
    v128.store(to + 2 * toStride, v128.shuffle<i64>(highAb, highCd, 0, 2));
    v128.store(to + 3 * toStride, v128.shuffle<i64>(highAb, highCd, 1, 3));
  } else store<i32>(to, load<i32>(from));
}
