import type { Files } from "../../core/io.js";
import { blocksOf, bytesOf, type TensorData } from "./tensors.js";

export type Crc32 = (bytes: Uint8Array) => number;

/** A platform may bring a native CRC-32. */
export type ChecksumFiles = Files & { crc32?: Crc32 };

export async function crc32Of(files: ChecksumFiles): Promise<Crc32> {
  if (files.crc32) return (bytes) => files.crc32!(bytes) >>> 0;
  const { default: crc } = await import("crc-32");
  return (bytes) => crc.buf(bytes) >>> 0;
}

/** A checksum of an array of any size. */
export async function digestOf(files: ChecksumFiles, data: TensorData): Promise<number> {
  const crc32 = await crc32Of(files);
  return crc32(bytesOf(Uint32Array.from(blocksOf(data), (block) => crc32(block))));
}
