import { InputError } from "../../core/errors.js";
import type { Floats } from "../../core/floats.js";
import type { HeldFile, Input, Source } from "../../core/io.js";
import { type RandomAccess, randomAccess } from "../bytes/random-access.js";
import { type ChecksumFiles, type Crc32, crc32Of } from "./checksums.js";
import {
  announcedHeaderBytes,
  ARRAY_TYPES,
  BLOCK_BYTES,
  blockCount,
  CHECKSUMS,
  damaged,
  decodeHeader,
  type Entry,
  LENGTH_BYTES,
} from "./header.js";
import { StoredFloats } from "./stored-floats.js";
import { type ArrayType, bytesOf, type Tensor, type TensorData, type TensorSource } from "./tensors.js";

const CHECKED_WHOLE_BYTES = 64 * 2 ** 20;
const BLOCKS_A_READ = 4;

/** An opened file. Every read is checked, and returns an array that the caller owns. */
export class TensorReader implements TensorSource {
  /** Whole tensors that were read to check them, kept for their first reader. */
  readonly #checked = new Map<string, ArrayBuffer>();
  #held?: HeldFile;

  private constructor(
    /** What errors call the file. */
    readonly name: string,
    readonly kind: string,
    readonly metadata: Record<string, unknown>,
    private readonly entries: Map<string, Entry & { checksums: Uint32Array }>,
    private readonly body: RandomAccess["slice"],
    private readonly crc32: Crc32,
    /** Stands for the whole content. `writeTensorFile` returns the same. */
    readonly digest: number,
    private readonly input: Input,
    private readonly headerBytes: number,
  ) {}

  /** A file of up to `wholeBytes` is checked whole. In a larger one, each block is checked as it is read. */
  static async open(files: ChecksumFiles, input: Input, wholeBytes = CHECKED_WHOLE_BYTES): Promise<TensorReader> {
    const file = input.name;
    const bytes = randomAccess(input);
    const first = await bytes.slice(0, LENGTH_BYTES + 1);
    const headerBytes = announcedHeaderBytes(first);
    if (headerBytes === undefined) {
      const found = first.length === 0 ? "the file is empty" : "this is not a kbvec file";
      throw new InputError(`${found}. Give a file that kbvec train or kbvec accumulate wrote.`, { file });
    }
    const cutShort = (has: number, needs: number | string) =>
      new InputError(`the file is cut short: it has ${has} of ${needs} bytes. Copy or make it again.`, { file });

    const header = await bytes.slice(0, headerBytes);
    if (header.length < headerBytes) throw cutShort(header.length, `at least ${headerBytes}`);
    const { kind, metadata, entries } = decodeHeader(header, file);
    const size = await bytes.size();
    const expected = headerBytes + (entries.at(-1)?.end ?? 0);
    if (size < expected) throw cutShort(size, expected);
    if (size > expected) throw damaged(file, `it has ${size} bytes, where its header describes ${expected}`);

    const body = (start: number, end: number) => bytes.slice(headerBytes + start, headerBytes + end);
    const table = entries.find(({ name, dtype }) => name === CHECKSUMS && dtype === "U32");
    if (!table) throw damaged(file, "it has no checksums");
    const checksums = new Uint32Array(new Uint8Array(await body(table.start, table.end)).buffer);
    const crc32 = await crc32Of(files);
    if (checksums[0] !== crc32(header)) throw damaged(file, "its header fails its checksum");

    let next = 1;
    const tensors = entries
      .filter((entry) => entry !== table)
      .map((entry) => ({
        ...entry,
        checksums: checksums.subarray(next, (next += blockCount(entry.end - entry.start))),
      }));
    const byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
    const digest = crc32(bytesOf(checksums));
    const reader = new TensorReader(file, kind, metadata, byName, body, crc32, digest, input, headerBytes);
    if (size <= wholeBytes) {
      for (const { name, start, end } of tensors) reader.#checked.set(name, await reader.#whole(name, end - start));
    }
    return reader;
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  shapeOf(name: string): number[] {
    return [...this.#entry(name).shape];
  }

  /** A whole tensor, which must be of this type, and of this shape if one is given. */
  async read<Data extends TensorData>(name: string, Type: ArrayType<Data>, expectedShape?: number[]): Promise<Data> {
    const { start, end } = this.#entry(name, Type, expectedShape);
    const checked = this.#checked.get(name);
    this.#checked.delete(name);
    return new Type(checked ?? (await this.#bytes(name, end - start)));
  }

  /** As `read`, but a tensor of over `mostBytes` stays in its file, where that can be held open. */
  async floats(name: string, expectedShape: number[] | undefined, mostBytes: number): Promise<Floats> {
    const { start, end } = this.#entry(name, Float32Array, expectedShape);
    if (end - start <= mostBytes || !this.input.hold) return this.read(name, Float32Array);
    const held = (this.#held ??= this.input.hold());
    const first = this.headerBytes + start;
    return new StoredFloats(
      (end - start) / Float32Array.BYTES_PER_ELEMENT,
      (from, to) => held.read(first + from, first + to),
      (block, bytes) => this.#check(name, block, bytes),
    );
  }

  /** Reads every block, and throws where one is damaged. */
  async verify(): Promise<void> {
    for (const [name, { start, end }] of this.entries) await this.#eachRead(name, end - start, () => {});
  }

  /** Lets go of the file. What `floats` left in it can no longer be read. */
  close(): void {
    this.#held?.close();
  }

  /** A whole tensor, of whatever type it was stored in. */
  async tensor(name: string): Promise<Tensor> {
    const data = await this.read<TensorData>(name, ARRAY_TYPES[this.#entry(name).dtype]);
    return { shape: this.shapeOf(name), data };
  }

  #entry(name: string, Type?: unknown, expectedShape?: number[]) {
    const entry = this.entries.get(name);
    if (!entry) throw damaged(this.name, `it has no tensor "${name}"`);
    if (Type && Type !== ARRAY_TYPES[entry.dtype]) throw damaged(this.name, `"${name}" has the wrong type`);
    if (expectedShape && String(entry.shape) !== String(expectedShape)) {
      throw damaged(this.name, `"${name}" has shape [${entry.shape}], where [${expectedShape}] was expected`);
    }
    return entry;
  }

  /** The tensor's blocks from `first` up to `last`, checked. */
  async #blocks(name: string, first: number, last: number): Promise<Uint8Array> {
    const { start, end } = this.#entry(name);
    const bytes = await this.body(start + first * BLOCK_BYTES, Math.min(end, start + last * BLOCK_BYTES));
    for (let block = first, at = 0; block < last; block++, at += BLOCK_BYTES) {
      this.#check(name, block, bytes.subarray(at, at + BLOCK_BYTES));
    }
    return bytes;
  }

  #check(name: string, block: number, bytes: Uint8Array): void {
    if (this.crc32(bytes) === this.#entry(name).checksums[block]) return;
    throw damaged(this.name, `"${name}" fails its checksum`);
  }

  /** A whole tensor in one read. Bytes that have a buffer to themselves were read for this call, and are not copied. */
  async #whole(name: string, length: number): Promise<ArrayBuffer> {
    const bytes = await this.#blocks(name, 0, blockCount(length));
    return (length > 0 && bytes.buffer.byteLength === length ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
  }

  async #eachRead(name: string, length: number, visit: (bytes: Uint8Array, at: number) => void): Promise<void> {
    const stop = blockCount(length);
    for (let first = 0; first < stop; first += BLOCKS_A_READ) {
      visit(await this.#blocks(name, first, Math.min(stop, first + BLOCKS_A_READ)), first * BLOCK_BYTES);
    }
  }

  async #bytes(name: string, length: number): Promise<ArrayBuffer> {
    const result = new ArrayBuffer(length);
    await this.#eachRead(name, length, (bytes, at) => new Uint8Array(result, at, bytes.length).set(bytes));
    return result;
  }
}

/** Refuses a cut, altered, foreign or newer file with its cause, before any large allocation. */
export async function openTensorFile(files: ChecksumFiles, source: Source, signal?: AbortSignal) {
  return TensorReader.open(files, await files.open(source, signal));
}
