// The header of a stored file: safetensors' own, with kbvec's fields under `__metadata__`. See docs/files.md.
import { InputError, OptionError } from "../../core/errors.js";
import { isRecord } from "../../core/options.js";

export const ARRAY_TYPES = { F64: Float64Array, F32: Float32Array, U32: Uint32Array, I32: Int32Array, U8: Uint8Array };
export type Dtype = keyof typeof ARRAY_TYPES;

const FORMAT = "kbvec";
const VERSION = 1;

/** The header's length comes first, as a 64-bit integer. */
export const LENGTH_BYTES = 8;
/** The limit that safetensors sets. */
const MAX_HEADER_BYTES = 100_000_000;

/** One checksum covers this much of one tensor. */
export const BLOCK_BYTES = 2 ** 20;
/** The tensor that holds the header's CRC-32, and then that of each block of the other tensors, in file order. */
export const CHECKSUMS = "checksums";

/** Where a tensor lies, counted from the end of the header. */
export interface Entry {
  name: string;
  dtype: Dtype;
  shape: number[];
  start: number;
  end: number;
}

export interface Header {
  kind: string;
  metadata: Record<string, unknown>;
  /** In file order. */
  entries: Entry[];
}

export const elementCount = (shape: readonly number[]) => shape.reduce((count, size) => count * size, 1);
export const blockCount = (bytes: number) => Math.ceil(bytes / BLOCK_BYTES);

export function damaged(file: string, cause: string): InputError {
  return new InputError(`the file is damaged: ${cause}. Copy or make it again.`, { file });
}

/** Runs a check that is meant for options on what a file stores. */
export function checkStored<Result>(file: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof OptionError ? damaged(file, `in its header, ${error.message.slice(0, -1)}`) : error;
  }
}

const isCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);

/** The order in which keys were set must not reach the bytes. */
function sortKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** All that comes before the tensors, padded with spaces so that they start aligned. */
export function encodeHeader({ kind, metadata, entries }: Header): Uint8Array {
  const json = new TextEncoder().encode(
    JSON.stringify({
      __metadata__: { format: FORMAT, version: String(VERSION), kind, metadata: JSON.stringify(metadata, sortKeys) },
      ...Object.fromEntries(
        entries.map(({ name, dtype, shape, start, end }) => [name, { dtype, shape, data_offsets: [start, end] }]),
      ),
    }),
  );
  const length = Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(LENGTH_BYTES + length).fill(0x20);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(length), true);
  bytes.set(json, LENGTH_BYTES);
  return bytes;
}

/** The size of the header that a file's first nine bytes announce, or undefined if they are not safetensors'. */
export function announcedHeaderBytes(first: Uint8Array): number | undefined {
  if (first[LENGTH_BYTES] !== "{".charCodeAt(0)) return undefined;
  const length = new DataView(first.buffer, first.byteOffset).getBigUint64(0, true);
  return length <= MAX_HEADER_BYTES ? LENGTH_BYTES + Number(length) : undefined;
}

function parseRecord(json: unknown, file: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(String(json));
    if (isRecord(value)) return value;
  } catch {
    // Reported below, as JSON of the wrong kind is.
  }
  throw damaged(file, "its header is not valid JSON");
}

function parseEntry(name: string, value: unknown, file: string): Entry {
  const { dtype, shape, data_offsets: span } = isRecord(value) ? value : {};
  if (typeof dtype === "string" && Object.hasOwn(ARRAY_TYPES, dtype) && isCounts(shape) && isCounts(span)) {
    const bytes = elementCount(shape) * ARRAY_TYPES[dtype as Dtype].BYTES_PER_ELEMENT;
    if (span[1] - span[0] === bytes) return { name, dtype: dtype as Dtype, shape, start: span[0], end: span[1] };
  }
  throw damaged(file, `its header describes "${name}" wrongly`);
}

export function decodeHeader(bytes: Uint8Array, file: string): Header {
  const { __metadata__: own, ...tensors } = parseRecord(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES)), file);
  if (!isRecord(own) || own.format !== FORMAT) {
    throw new InputError("this is a safetensors file, but not one that kbvec wrote.", { file });
  }
  // The version comes before the checksums, which a later format may keep differently.
  if (Number(own.version) > VERSION) {
    throw new InputError(
      `a newer kbvec wrote this file (format version ${own.version}; this one reads ${VERSION}). Upgrade kbvec.`,
      { file },
    );
  }
  const entries = Object.entries(tensors)
    .map(([name, value]) => parseEntry(name, value, file))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  if (entries.some(({ start }, index) => start !== (entries[index - 1]?.end ?? 0))) {
    throw damaged(file, "its tensors overlap or leave gaps");
  }
  return { kind: String(own.kind), metadata: parseRecord(own.metadata, file), entries };
}
