import type { Input } from "../../core/io.js";
import { peekBytes } from "../bytes/chunks.js";

const OPENING_BYTES = 1024;
/** word2vec's line of two sizes, or GloVe's first label and its decimals. No graph starts with either. */
const OPENING = /^(\d+ \d+ *\r?\n|[^ \t\n]+( -?\d*\.\d+(e[-+]?\d+)?){3})/i;

/** Whether unpacked bytes start as word2vec's or GloVe's do. Use the `input` that comes back: a stream is read once. */
export async function sniffWord2vec(input: Input): Promise<{ isWord2vec: boolean; input: Input }> {
  const { start, all } = await peekBytes(input.chunks, OPENING_BYTES);
  return { isWord2vec: OPENING.test(new TextDecoder().decode(start)), input: { ...input, chunks: all } };
}
