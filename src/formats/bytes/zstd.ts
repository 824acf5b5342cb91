// Zstandard's frames, as RFC 8878 lays them out. fzstd decodes their blocks, but checks neither length nor checksum.
import { Decompress } from "fzstd";
import xxhash from "xxhash-wasm";
import { concatBytes } from "./chunks.js";

const FRAME_MAGIC = 0xfd2fb528;
/** The last four bits are free. */
const SKIPPABLE_MAGIC = 0x184d2a5;
const MOST_BLOCK_BYTES = 2 ** 17;
const REPEATED_BYTE_BLOCK = 1;

const littleEndian = (bytes: Uint8Array) => bytes.reduceRight((value, byte) => 256 * value + byte, 0);

/** Hands out exact numbers of bytes, however the chunks were cut. */
class ByteReader {
  #held: Uint8Array = new Uint8Array(0);

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  async has(count: number): Promise<boolean> {
    const parts = [this.#held];
    for (let length = this.#held.length; length < count;) {
      const next = await this.chunks.next();
      if (next.done) break;
      parts.push(next.value);
      length += next.value.length;
    }
    this.#held = concatBytes(parts);
    return this.#held.length >= count;
  }

  async take(count: number): Promise<Uint8Array> {
    if (!(await this.has(count))) throw new Error("unexpected end");
    const taken = this.#held.subarray(0, count);
    this.#held = this.#held.subarray(count);
    return taken;
  }
}

async function readFrameHeader(reader: ByteReader, magic: Uint8Array) {
  const descriptor = await reader.take(1);
  const flags = descriptor[0];
  const isOneSegment = (flags >> 5) & 1;
  const window = await reader.take(1 - isOneSegment);
  const dictionary = await reader.take([0, 1, 2, 4][flags & 3]);
  const size = await reader.take([isOneSegment, 2, 4, 8][flags >> 6]);
  if (littleEndian(dictionary) !== 0) throw new Error("it needs a dictionary");
  return {
    bytes: concatBytes([magic, descriptor, window, dictionary, size]),
    length: size.length === 0 ? undefined : littleEndian(size) + (size.length === 2 ? 256 : 0),
    hasChecksum: Boolean(flags & 4),
  };
}

let hashing: ReturnType<typeof xxhash> | undefined;

async function* decodeFrame(reader: ByteReader, magic: Uint8Array): AsyncGenerator<Uint8Array> {
  const header = await readFrameHeader(reader, magic);
  const hash = (await (hashing ??= xxhash())).create64();
  const blocks: Uint8Array[] = [];
  let length = 0;
  const decoder = new Decompress((block) => {
    hash.update(block);
    length += block.length;
    blocks.push(block);
  });
  decoder.push(header.bytes);

  for (;;) {
    const start = await reader.take(3);
    const fields = littleEndian(start);
    if (fields >> 3 > MOST_BLOCK_BYTES) throw new Error("a block is too long");
    const content = await reader.take(((fields >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : fields >> 3);
    const isLast = Boolean(fields & 1);
    const checksum = await reader.take(isLast && header.hasChecksum ? 4 : 0);
    decoder.push(concatBytes([start, content, checksum]), isLast);
    if (isLast) {
      if (length !== (header.length ?? length)) throw new Error("its length is not the one that it states");
      if (header.hasChecksum && littleEndian(checksum) !== Number(BigInt.asUintN(32, hash.digest()))) {
        throw new Error("it fails its checksum");
      }
      return yield* blocks;
    }
    yield* blocks.splice(0);
  }
}

/** Decodes any number of frames, a block at a time. */
export async function* unzstd(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const reader = new ByteReader(iterator);
  try {
    while (await reader.has(1)) {
      const magic = await reader.take(4);
      if (littleEndian(magic) === FRAME_MAGIC) yield* decodeFrame(reader, magic);
      else if (littleEndian(magic) >>> 4 === SKIPPABLE_MAGIC) {
        for (let left = littleEndian(await reader.take(4)); left > 0; left -= MOST_BLOCK_BYTES) {
          await reader.take(Math.min(left, MOST_BLOCK_BYTES));
        }
      } else throw new Error("something else follows its last frame");
    }
  } finally {
    await iterator.return?.();
  }
}
