import { MAX_DECIMAL_BYTES, writeDecimalLine } from "./decimal.js";
import { type LabelledRows, rowBatches } from "./labelled-rows.js";

/** Readers of this format end a label at white space, of which each has its own idea. */
export const word2vecLabel = (label: string) => label.replace(/[\s\p{Cc}]/gu, "_");

function writeBinaryLine(row: Float32Array, bytes: Uint8Array, at: number): number {
  bytes.set(new Uint8Array(row.buffer, row.byteOffset, row.byteLength), at);
  bytes[at + row.byteLength] = "\n".charCodeAt(0);
  return at + row.byteLength + 1;
}

/** A line with the two sizes, then each label, a space, its numbers and a newline. */
export function* word2vecChunks(table: LabelledRows, form: "text" | "binary"): Generator<Uint8Array> {
  const { count, dim } = table;
  const encoder = new TextEncoder();
  yield encoder.encode(`${count} ${dim}\n`);
  const rowBytes = 2 + dim * (form === "text" ? MAX_DECIMAL_BYTES : Float32Array.BYTES_PER_ELEMENT);
  for (const batch of rowBatches(table)) {
    const labels = batch.map(table.label);
    // A UTF-16 unit takes at most three bytes of UTF-8.
    const bytes = new Uint8Array(labels.reduce((sum, { length }) => sum + 3 * length + rowBytes, 0));
    let at = 0;
    for (const [place, index] of batch.entries()) {
      at += encoder.encodeInto(`${labels[place]} `, bytes.subarray(at)).written;
      const row = table.row(index);
      at = form === "text" ? writeDecimalLine(row, " ", bytes, at) : writeBinaryLine(row, bytes, at);
    }
    yield bytes.subarray(0, at);
  }
}
