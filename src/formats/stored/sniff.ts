import type { Input } from "../../core/io.js";
import { peekBytes } from "../bytes/chunks.js";
import { announcedHeaderBytes, LENGTH_BYTES } from "./header.js";

/** Whether an input starts as a stored model or vectors do. Use the `input` that comes back: a stream is read once. */
export async function sniffTensorFile(input: Input): Promise<{ isStored: boolean; input: Input }> {
  const wanted = LENGTH_BYTES + 1;
  const { start, all } = input.slice
    ? { start: await input.slice(0, wanted), all: input.chunks }
    : await peekBytes(input.chunks, wanted);
  return { isStored: announcedHeaderBytes(start) !== undefined, input: { ...input, chunks: all } };
}

/** The same for an input that may be compressed. Unless it is a stored file as it stands, it comes back unpacked. */
export async function sniffUnpacked(input: Input): Promise<{ isStored: boolean; input: Input }> {
  const raw = await sniffTensorFile(input);
  if (raw.isStored) return raw;
  const { readBytes } = await import("../bytes/compression.js");
  return sniffTensorFile({ name: input.name, chunks: readBytes(raw.input) });
}
