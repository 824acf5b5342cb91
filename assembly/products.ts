// Matrix products over padded rows: exact in float32, or rounded to 16-bit integers for training.
import { PANEL_BYTES, splat } from "./lanes";
import { SIGNED, roundColumns, roundPairs, roundRows, scaleFor, transpose } from "./pairs";
import { multiplyRow } from "./row-products";
import { largestMagnitude } from "./rows";
import { FloatProducts, PairProducts, tile } from "./tile";

/** out = A·B. A has `rows` rows of `rowBytes`; B has one row of `outBytes` for each float of those. */
export function multiply(a: usize, rows: usize, rowBytes: usize, b: usize, outBytes: usize, out: usize): void {
  const tiled = rows % 4 === 3 ? rows : rows & ~3;
  tile<Lane, FloatProducts>(a, tiled, rowBytes, b, outBytes, PANEL_BYTES, 1, out, outBytes);
  for (let row = tiled; row < rows; row++) multiplyRow(a + row * rowBytes, rowBytes, b, outBytes, out + row * outBytes);
}

/** The scale at which a sum of `depth` products cannot pass 2³¹. */
function productScale(values: usize, bytes: usize, depth: usize): f32 {
  return scaleFor(largestMagnitude(values, bytes), sqrt<f32>(f32(2e9) / f32(depth)));
}

/** Pairs the first half of a matrix's rows with the second half. */
function roundHalves(rows: usize, bytes: usize, scale: f32, out: usize): void {
  roundPairs(rows, rows + bytes / 2, bytes / 2, splat(scale), splat(SIGNED), out);
}

/** out ≈ A·B, or A·Bᵀ, for a square B. */
export function multiplyRounded(
  a: usize,
  rows: usize,
  rowBytes: usize,
  b: usize,
  transposed: bool,
  out: usize,
  scratch: usize,
): void {
  const width = rowBytes / 4;
  const scaleA = productScale(a, rows * rowBytes, width);
  const scaleB = productScale(b, width * rowBytes, width);
  const columns = scratch + (rows * rowBytes) / 2;
  roundRows(a, rows, rowBytes, scaleA, SIGNED, scratch);
  if (transposed) roundColumns(b, width, rowBytes, scaleB, SIGNED, columns);
  else roundHalves(b, width * rowBytes, scaleB, columns);
  const stride = transposed ? PANEL_BYTES : rowBytes;
  const panelStride: usize = transposed ? 4 * rowBytes : PANEL_BYTES;
  const factor: f32 = 1 / (scaleA * scaleB);
  tile<Words, PairProducts>(scratch, rows, rowBytes / 2, columns, stride, panelStride, factor, out, rowBytes);
}

/** out ≈ Aᵀ·B, a square. Both have `rows` rows, a multiple of eight. */
export function correlateRounded(a: usize, b: usize, rows: usize, rowBytes: usize, out: usize, scratch: usize): void {
  const bytes: usize = rows * rowBytes;
  const scaleA = productScale(a, bytes, rows);
  const scaleB = productScale(b, bytes, rows);
  const columns = scratch + bytes / 2;
  roundHalves(a, bytes, scaleA, columns);
  transpose(columns, rows / 2, rowBytes, scratch);
  roundHalves(b, bytes, scaleB, columns);
  const factor: f32 = 1 / (scaleA * scaleB);
  tile<Words, PairProducts>(scratch, rowBytes / 4, 2 * rows, columns, rowBytes, PANEL_BYTES, factor, out, rowBytes);
}
