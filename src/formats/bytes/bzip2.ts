// A bzip2 decoder. The npm packages that stream are about three times slower, and the fast ones stop after the first stream.
import { concatBytes } from "./chunks.js";

const STREAM_MAGIC = 0x425a68;
const BLOCK_MAGIC = 0x314159265359;
const END_MAGIC = 0x177245385090;

const MAX_BLOCK = 900_000;
const MAX_CODE_BITS = 20;
/** No block is stored in more bytes than this, so one can be decoded without waiting for input. */
const MAX_STORED = (MAX_BLOCK * MAX_CODE_BITS) / 8 + 100_000;
/** Each Huffman table is used for this many symbols in a row. */
const GROUP = 50;
/** Codes up to this length are found by one look-up. */
const QUICK_BITS = 10;
const LANES = 16;
const SPACING = 1024;
const PIECE_BYTES = 1 << 18;
const PADDING = new Uint8Array(8);

const CRC_TABLE = new Int32Array(256).map((_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  return crc;
});

function check(sound: boolean, fault: string): void {
  if (!sound) throw new Error(fault);
}

/** Bits, highest first, from the input that has arrived. */
class Bits {
  position = 0;
  length = 0;
  view: DataView = new DataView(PADDING.buffer);
  #ended = false;

  constructor(readonly chunks: AsyncIterator<Uint8Array>) {}

  /** Waits until a whole block has arrived, or the end of the input. */
  async fill(): Promise<void> {
    if (this.#ended || this.length - this.position >= 8 * MAX_STORED) return;
    const parts: Uint8Array[] = [new Uint8Array(this.view.buffer).subarray(this.position >> 3, this.length >> 3)];
    let size = parts[0].length;
    while (size < 2 * MAX_STORED && !this.#ended) {
      const { done, value } = await this.chunks.next();
      if (done) this.#ended = true;
      else size += parts[parts.push(value) - 1].length;
    }
    this.view = new DataView(concatBytes([...parts, PADDING]).buffer);
    this.position &= 7;
    this.length = 8 * size;
  }

  /** At most 24 bits. */
  read(count: number): number {
    const at = this.position;
    this.position += count;
    check(this.position <= this.length, "unexpected end");
    return (this.view.getInt32(at >> 3) << (at & 7)) >>> (32 - count);
  }

  word(): number {
    return (this.read(16) << 16) | this.read(16);
  }
}

/** A canonical Huffman code. An entry is a symbol times 32, plus the length of its code. */
class Code {
  readonly quick = new Uint16Array(1 << QUICK_BITS);
  /** For each length, its first code and the symbols that have it. */
  readonly #firsts: number[] = [];
  readonly #symbols = Array.from({ length: MAX_CODE_BITS + 1 }, (): number[] => []);

  constructor(bits: Bits, symbolCount: number) {
    for (let symbol = 0, length = bits.read(5); symbol < symbolCount; symbol++) {
      while (bits.read(1)) length += bits.read(1) ? -1 : 1;
      check(length >= 1 && length <= MAX_CODE_BITS, "a code has an impossible length");
      this.#symbols[length].push(symbol);
    }
    for (let length = 0, code = 0; length <= MAX_CODE_BITS; length++, code *= 2) {
      this.#firsts.push(code);
      const spare = QUICK_BITS - length;
      for (const symbol of this.#symbols[length]) {
        if (spare >= 0) this.quick.fill(32 * symbol + length, code << spare, (code + 1) << spare);
        code++;
      }
    }
  }

  /** The entry of the long code at the top of these 32 bits. */
  slow(window: number): number {
    for (let length = QUICK_BITS + 1; length <= MAX_CODE_BITS; length++) {
      const rank = (window >>> (32 - length)) - this.#firsts[length];
      if (rank >= 0 && rank < this.#symbols[length].length) return 32 * this.#symbols[length][rank] + length;
    }
    throw new Error("a code stands for no symbol");
  }
}

/** The bytes that a block uses, and the code of each group of its symbols. */
function readTables(bits: Bits): { used: Uint8Array; groups: Code[] } {
  const used: number[] = [];
  const ranges = bits.read(16);
  for (let range = 0; range < 16; range++) {
    const members = ranges & (0x8000 >> range) ? bits.read(16) : 0;
    for (let member = 0; member < 16; member++) if (members & (0x8000 >> member)) used.push(16 * range + member);
  }
  const recent = Array.from({ length: bits.read(3) }, (_, code) => code);
  const choices = Array.from({ length: bits.read(15) }, () => {
    let rank = 0;
    while (bits.read(1)) rank++;
    check(rank < recent.length, "a group has no code");
    recent.unshift(recent.splice(rank, 1)[0]);
    return recent[0];
  });
  check(used.length > 0, "a block is empty");
  const codes = recent.map(() => new Code(bits, used.length + 2));
  return { used: Uint8Array.from(used), groups: choices.map((choice) => codes[choice]) };
}

/** Undoes the Huffman and move-to-front coding into `column`, the last one of the sorted block. Gives its length. */
function readColumn(bits: Bits, column: Uint8Array): number {
  const { used: recent, groups } = readTables(bits);
  const { view, length: end } = bits;
  let position = bits.position;
  let size = 0;
  let run = 0;
  let weight = 1;
  for (const code of groups) {
    const { quick } = code;
    for (let left = GROUP; left > 0; left--) {
      const window = view.getInt32(position >> 3) << (position & 7);
      const entry = quick[window >>> (32 - QUICK_BITS)] || code.slow(window);
      position += entry & 31;
      if (position > end) throw new Error("unexpected end");
      const symbol = entry >> 5;
      // Symbols 0 and 1 are the digits of a count of the most recent byte.
      if (symbol < 2) {
        run += weight << symbol;
        weight *= 2;
        if (size + run > MAX_BLOCK) throw new Error("a block is too long");
        continue;
      }
      for (const front = recent[0]; run > 0; run--) column[size++] = front;
      weight = 1;
      if (symbol > recent.length) {
        bits.position = position;
        check(size <= MAX_BLOCK, "a block is too long");
        return size;
      }
      const byte = recent[symbol - 1];
      for (let rank = symbol - 1; rank > 0; rank--) recent[rank] = recent[rank - 1];
      column[size++] = recent[0] = byte;
    }
  }
  throw new Error("a block has no end");
}

/**
 * Undoes the Burrows–Wheeler transform in place. The text is row `origin` of the sorted block, and is read backwards
 * along links from row to row. Each step of that walk would wait for memory, so it is cut into stretches at evenly
 * spaced rows, several lanes walk stretches side by side, and the stretches are then put in order.
 */
function unsort(column: Uint8Array, origin: number, links: Int32Array, walked: Uint8Array): void {
  const starts = new Int32Array(257);
  for (let row = 0; row < column.length; row++) starts[column[row] + 1]++;
  for (let byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
  for (let row = 0; row < column.length; row++) links[row] = (starts[column[row]]++ << 8) | column[row];

  const first = origin % SPACING;
  const count = Math.ceil((column.length - first) / SPACING);
  const [begins, ends, nexts] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
  const stretches = new Int32Array(LANES).map((_, lane) => lane);
  const rows = stretches.map((stretch) => first + stretch * SPACING);
  const cursors = stretches.map((lane) => (lane + 1) * MAX_BLOCK);
  let busy = Math.min(LANES, count);
  ends.set(cursors.subarray(0, busy));
  for (let unwalked = busy; busy > 0;) {
    for (let lane = 0; lane < busy; lane++) {
      const link = links[rows[lane]];
      const row = (rows[lane] = link >> 8);
      walked[--cursors[lane]] = link;
      if ((row & (SPACING - 1)) !== first) continue;
      begins[stretches[lane]] = cursors[lane];
      nexts[stretches[lane]] = (row - first) / SPACING;
      if (unwalked < count) {
        rows[lane] = first + unwalked * SPACING;
        ends[unwalked] = cursors[lane];
        stretches[lane] = unwalked++;
      } else {
        busy--;
        for (const state of [stretches, rows, cursors]) state[lane] = state[busy];
      }
    }
  }
  // A text that repeats itself has a short cycle of links, which this goes round again and again.
  for (let at = column.length, stretch = (origin - first) / SPACING; at > 0; stretch = nexts[stretch]) {
    const length = Math.min(at, ends[stretch] - begins[stretch]);
    at -= length;
    column.set(walked.subarray(ends[stretch] - length, ends[stretch]), at);
  }
}

/** Undoes the first coding, in which four equal bytes are followed by a count of more. */
class Runs {
  at = 0;
  crc = -1;
  #last = -1;
  #equal = 0;

  constructor(readonly block: Uint8Array) {}

  nextPiece(): Uint8Array {
    const { block } = this;
    const piece = new Uint8Array(Math.min(PIECE_BYTES, 2 * block.length) + 256);
    let { at, crc } = this;
    let last = this.#last;
    let equal = this.#equal;
    let size = 0;
    while (at < block.length && size < piece.length - 255) {
      const byte = block[at++];
      if (equal === 4) {
        for (let more = byte; more > 0; more--) piece[size++] = last;
        equal = 0;
      } else {
        equal = byte === last ? equal + 1 : 1;
        piece[size++] = last = byte;
      }
    }
    for (let done = 0; done < size; done++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ piece[done]];
    [this.at, this.crc, this.#last, this.#equal] = [at, crc, last, equal];
    return piece.subarray(0, size);
  }
}

/** Decodes every stream, and checks every block and stream against its checksum. */
export async function* bunzip2(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const bits = new Bits(chunks[Symbol.asyncIterator]());
  const column = new Uint8Array(MAX_BLOCK);
  const links = new Int32Array(MAX_BLOCK);
  const walked = new Uint8Array(LANES * MAX_BLOCK);
  try {
    for (await bits.fill(); bits.position < bits.length; await bits.fill()) {
      check(bits.read(24) === STREAM_MAGIC, "other data follows its end");
      bits.read(8);
      let streamCrc = 0;
      for (;;) {
        await bits.fill();
        const magic = bits.read(24) * 2 ** 24 + bits.read(24);
        const crc = bits.word();
        if (magic === END_MAGIC) {
          check(crc === streamCrc, "a checksum is wrong");
          break;
        }
        check(magic === BLOCK_MAGIC && bits.read(1) === 0, "a block starts wrongly");
        const origin = bits.read(24);
        const block = column.subarray(0, readColumn(bits, column));
        check(origin < block.length, "a block starts wrongly");
        unsort(block, origin, links, walked);
        // A damaged block should be blamed on the file, before its text can be blamed for anything.
        const runs = new Runs(block);
        const pieces: Uint8Array[] = [];
        while (runs.at < block.length) pieces.push(runs.nextPiece());
        check(~runs.crc === crc, "a checksum is wrong");
        streamCrc = ((streamCrc << 1) | (streamCrc >>> 31)) ^ crc;
        yield* pieces;
      }
      bits.position = (bits.position + 7) & ~7;
    }
  } finally {
    await bits.chunks.return?.();
  }
}
