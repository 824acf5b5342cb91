// The container of models, vectors and checkpoints: a safetensors file with a version and checksums.
import { InputError } from "../core/errors.js";
import type { Files, Input, Source, Target } from "../core/io.js";
import { Labels, type PackedLabels } from "../core/labels.js";
import { type RandomAccess, randomAccess } from "./random-access.js";
import {
  announcedHeaderBytes,
  ARRAY_TYPES,
  BLOCK_BYTES,
  blockCount,
  CHECKSUMS,
  damaged,
  decodeHeader,
  type Dtype,
  elementCount,
  encodeHeader,
  type Entry,
  LENGTH_BYTES,
} from "./tensor-file-header.js";

export type TensorData = Float32Array | Float64Array | Uint32Array | Int32Array | Uint8Array;

/** The constructor of one of those arrays. */
export interface ArrayType<Data extends TensorData> {
  new (buffer: ArrayBuffer): Data;
}

export interface Tensor {
  shape: number[];
  data: TensorData;
}

export interface TensorFile {
  /** "model", "vectors" or "checkpoint". */
  kind: string;
  /** Anything that JSON holds. */
  metadata: Record<string, unknown>;
  tensors: Record<string, Tensor>;
}

/** Tensors by name, which may still be on disk. */
export interface TensorSource {
  /** What errors call it. */
  readonly name: string;
  readonly names: string[];
  tensor(name: string): Promise<Tensor>;
}

type Crc32 = (bytes: Uint8Array) => number;

/** A platform may bring a native CRC-32. */
type ChecksumFiles = Files & { crc32?: Crc32 };

/** A file up to this size is checked whole on opening. In a larger one, each block is checked as it is read. */
const CHECKED_WHOLE_BYTES = 64 * 2 ** 20;
const BLOCKS_A_READ = 4;

async function crc32Of(files: ChecksumFiles): Promise<Crc32> {
  if (files.crc32) return (bytes) => files.crc32!(bytes) >>> 0;
  const { default: crc } = await import("crc-32");
  return (bytes) => crc.buf(bytes) >>> 0;
}

function* blocksOf(data: TensorData): Generator<Uint8Array> {
  for (let at = 0; at < data.byteLength; at += BLOCK_BYTES) {
    yield new Uint8Array(data.buffer, data.byteOffset + at, Math.min(BLOCK_BYTES, data.byteLength - at));
  }
}

function dtypeOf(data: TensorData): Dtype {
  return (Object.keys(ARRAY_TYPES) as Dtype[]).find((dtype) => data instanceof ARRAY_TYPES[dtype])!;
}

/** Streams the tensors from where they lie, so they must not change until it is done. Equal content gives equal bytes. */
export async function writeTensorFile(files: ChecksumFiles, target: Target, file: TensorFile): Promise<void> {
  for (const [name, { shape, data }] of Object.entries(file.tensors)) {
    if (name === CHECKSUMS || name === "__metadata__") throw new RangeError(`The tensor name "${name}" is reserved.`);
    if (elementCount(shape) !== data.length) throw new RangeError(`Tensor "${name}" does not have shape [${shape}].`);
  }
  const blocks = Object.values(file.tensors).reduce((sum, { data }) => sum + blockCount(data.byteLength), 0);
  const checksums = new Uint32Array(1 + blocks);
  // The widest elements come first, which keeps every tensor aligned.
  const tensors = Object.entries({ ...file.tensors, [CHECKSUMS]: { shape: [checksums.length], data: checksums } })
    .map(([name, tensor]) => ({ name, ...tensor }))
    .sort((a, b) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT || (a.name < b.name ? -1 : 1));

  let end = 0;
  const entries = tensors.map(({ name, shape, data }) => {
    const start = end;
    end += data.byteLength;
    return { name, dtype: dtypeOf(data), shape, start, end };
  });
  const header = encodeHeader({ kind: file.kind, metadata: file.metadata, entries });

  const crc32 = await crc32Of(files);
  const covered = tensors.filter(({ name }) => name !== CHECKSUMS).flatMap(({ data }) => [...blocksOf(data)]);
  checksums.set([header, ...covered].map((block) => crc32(block)));
  await files.write(target, [header, ...tensors.flatMap(({ data }) => [...blocksOf(data)])]);
}

/** An opened file. Every read is checked, and returns an array that the caller owns. */
export class TensorReader implements TensorSource {
  /** Whole tensors that were read to check them, kept for their first reader. */
  readonly #checked = new Map<string, ArrayBuffer>();

  private constructor(
    /** What errors call the file. */
    readonly name: string,
    readonly kind: string,
    readonly metadata: Record<string, unknown>,
    private readonly entries: Map<string, Entry & { checksums: Uint32Array }>,
    private readonly body: RandomAccess["slice"],
    private readonly crc32: Crc32,
  ) {}

  static async open(files: ChecksumFiles, input: Input): Promise<TensorReader> {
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
    const reader = new TensorReader(file, kind, metadata, byName, body, crc32);
    if (size <= CHECKED_WHOLE_BYTES) {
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
    const { shape, start, end } = this.#entry(name, Type);
    if (expectedShape && String(shape) !== String(expectedShape)) {
      throw damaged(this.name, `"${name}" has shape [${shape}], where [${expectedShape}] was expected`);
    }
    const checked = this.#checked.get(name);
    this.#checked.delete(name);
    return new Type(checked ?? (await this.#bytes(name, 0, end - start)));
  }

  /** The rows from `first` up to `last`. Only the blocks that hold them are read. */
  async readRows<Data extends TensorData>(name: string, Type: ArrayType<Data>, first: number, last: number) {
    const { dtype, shape } = this.#entry(name, Type);
    if (!(0 <= first && first <= last && last <= shape[0])) {
      throw new RangeError(`"${name}" has no rows from ${first} up to ${last}.`);
    }
    const rowBytes = elementCount(shape.slice(1)) * ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;
    return new Type(await this.#bytes(name, first * rowBytes, last * rowBytes));
  }

  /** A whole tensor, of whatever type it was stored in. */
  async tensor(name: string): Promise<Tensor> {
    const data = await this.read<TensorData>(name, ARRAY_TYPES[this.#entry(name).dtype]);
    return { shape: this.shapeOf(name), data };
  }

  #entry(name: string, Type?: unknown) {
    const entry = this.entries.get(name);
    if (!entry) throw damaged(this.name, `it has no tensor "${name}"`);
    if (Type && Type !== ARRAY_TYPES[entry.dtype]) throw damaged(this.name, `"${name}" has the wrong type`);
    return entry;
  }

  /** The tensor's blocks from `first` up to `last`, checked. */
  async #blocks(name: string, first: number, last: number): Promise<Uint8Array> {
    const { start, end, checksums } = this.#entry(name);
    const bytes = await this.body(start + first * BLOCK_BYTES, Math.min(end, start + last * BLOCK_BYTES));
    const blocks = [...blocksOf(bytes)];
    if (blocks.length < last - first || blocks.some((block, i) => this.crc32(block) !== checksums[first + i])) {
      throw damaged(this.name, `"${name}" fails its checksum`);
    }
    return bytes;
  }

  /** A whole tensor in one read. Bytes that have a buffer to themselves were read for this call, and are not copied. */
  async #whole(name: string, length: number): Promise<ArrayBuffer> {
    const bytes = await this.#blocks(name, 0, blockCount(length));
    return (length > 0 && bytes.buffer.byteLength === length ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
  }

  async #bytes(name: string, from: number, to: number): Promise<ArrayBuffer> {
    const result = new ArrayBuffer(to - from);
    const stop = blockCount(to);
    for (let first = Math.floor(from / BLOCK_BYTES); first < stop; first += BLOCKS_A_READ) {
      const at = first * BLOCK_BYTES;
      const bytes = await this.#blocks(name, first, Math.min(stop, first + BLOCKS_A_READ));
      const wanted = bytes.subarray(Math.max(0, from - at), to - at);
      new Uint8Array(result, Math.max(0, at - from), wanted.length).set(wanted);
    }
    return result;
  }
}

/** Refuses a cut, altered, foreign or newer file with its cause, before any large allocation. */
export async function openTensorFile(files: ChecksumFiles, source: Source, signal?: AbortSignal) {
  return TensorReader.open(files, await files.open(source, signal));
}

/** One tensor for each field of the packed labels, named `prefix.field`. */
export function labelTensors(prefix: string, labels: Labels): Record<string, Tensor> {
  const fields = Object.entries(labels.pack()) as [string, TensorData | undefined][];
  return Object.fromEntries(
    fields.flatMap(([field, data]) => (data ? [[`${prefix}.${field}`, { shape: [data.length], data }]] : [])),
  );
}

/** The labels that `labelTensors` stored under this prefix. */
export async function readLabels(file: TensorSource, prefix: string): Promise<Labels> {
  const packed: Record<string, TensorData> = {};
  for (const name of file.names) {
    const field = name.slice(prefix.length + 1);
    if (name === `${prefix}.${field}`) packed[field] = (await file.tensor(name)).data;
  }
  if (Object.keys(packed).length === 0) throw damaged(file.name, `it has no labels under "${prefix}"`);
  return Labels.unpack(packed as unknown as PackedLabels);
}
