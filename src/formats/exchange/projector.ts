// The two files that the TensorFlow Embedding Projector loads. Both are tab-separated, with no quoting.
import { guardText } from "../tables/spreadsheet.js";
import { MAX_DECIMAL_BYTES, writeDecimalLine } from "./decimal.js";
import { type LabelledRows, rowBatches } from "./labelled-rows.js";

export function* projectorChunks(table: LabelledRows): Generator<Uint8Array> {
  for (const batch of rowBatches(table)) {
    const bytes = new Uint8Array(batch.length * table.dim * MAX_DECIMAL_BYTES);
    const end = batch.reduce((at, index) => writeDecimalLine(table.row(index), "\t", bytes, at), 0);
    yield bytes.subarray(0, end);
  }
}

/** The projector takes a first line for a header only where it has several columns. */
export function* projectorLabelChunks(table: LabelledRows): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  const columns = Object.values(table.columns);
  const line = (cells: string[]) => `${cells.join("\t")}\n`;
  if (columns.length > 0) yield encoder.encode(line(["label", ...Object.keys(table.columns)]));
  for (const batch of rowBatches(table)) {
    const lines = batch.map((index) =>
      line([table.label(index), ...columns.map((column) => guardText(String(column(index))))]),
    );
    yield encoder.encode(lines.join(""));
  }
}
