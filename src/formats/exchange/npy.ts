import { type LabelledRows, rowBatches } from "./labelled-rows.js";

/** "\x93NUMPY", then format version 1.0. */
const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59, 1, 0];
/** NumPy starts the data at a multiple of 64, and this holds any two sizes. */
const HEADER_BYTES = 128;

/** The rows as one float32 matrix, in NumPy's format. */
export function* npyChunks(table: LabelledRows): Generator<Uint8Array> {
  const { count, dim } = table;
  const length = HEADER_BYTES - MAGIC.length - 2;
  const description = `{'descr': '<f4', 'fortran_order': False, 'shape': (${count}, ${dim}), }`;
  yield Uint8Array.of(...MAGIC, length, 0, ...new TextEncoder().encode(`${description.padEnd(length - 1)}\n`));
  for (const batch of rowBatches(table)) {
    const floats = new Float32Array(batch.length * dim);
    batch.forEach((index, at) => floats.set(table.row(index), at * dim));
    yield new Uint8Array(floats.buffer);
  }
}

/** The labels as a JSON array, which holds any text exactly. */
export function* npyLabelChunks(table: LabelledRows): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  yield encoder.encode("[");
  for (const batch of rowBatches(table)) {
    const items = batch.map((index) => `${index > 0 ? "," : ""}\n${JSON.stringify(table.label(index))}`);
    yield encoder.encode(items.join(""));
  }
  yield encoder.encode("\n]\n");
}
