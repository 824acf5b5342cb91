import type { Input } from "../core/io.js";
import { peekBytes } from "./chunks.js";
import { announcedHeaderBytes, LENGTH_BYTES } from "./tensor-file-header.js";

/** Whether an input starts as a stored model or vectors do. Use the `input` that comes back: a stream is read once. */
export async function sniffTensorFile(input: Input): Promise<{ isStored: boolean; input: Input }> {
  const wanted = LENGTH_BYTES + 1;
  const { start, all } = input.slice
    ? { start: await input.slice(0, wanted), all: input.chunks }
    : await peekBytes(input.chunks, wanted);
  return { isStored: announcedHeaderBytes(start) !== undefined, input: { ...input, chunks: all } };
}
