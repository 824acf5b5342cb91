import { copyRow } from "../rows";

/** Spreads rows of `fromBytes` to `rowBytes` each, padded with zeros. It reads up to `rowBytes` from each row's start. */
export function padRows(from: usize, count: usize, fromBytes: usize, rowBytes: usize, out: usize): void {
  for (const end = out + count * rowBytes; out < end; from += fromBytes, out += rowBytes) {
    copyRow(from, out, rowBytes);
    for (let at = fromBytes; at < rowBytes; at += 4) store<f32>(out + at, 0);
  }
}
