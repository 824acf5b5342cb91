// Matrix products over padded rows: exact in float32, or rounded to 16-bit integers for training.
import { PANEL_BYTES, pinned, splat } from "./lanes";
import { SIGNED, roundColumns, roundPairs, scaleFor } from "./pairs";
import { multiplyRow } from "./row-products";
import { largestMagnitude } from "./rows";
import { Accumulate, FloatProducts, InPanels, InRows, PairProducts, Replace, tile } from "./tile";

/** out = A·B. A has `rows` rows of `rowBytes`; B has one row of `outBytes` for each float of those. */
export function multiply(a: usize, rows: usize, rowBytes: usize, b: usize, outBytes: usize, out: usize): void {
  const tiled = rows % 4 === 3 ? rows : rows & ~3;
  tile<Lane, FloatProducts, InRows, Replace>(
    a,
    rowBytes,
    0,
    tiled,
    rowBytes / 4,
    b,
    outBytes,
    PANEL_BYTES,
    1,
    out,
    outBytes,
    0,
  );
  for (let row = tiled; row < rows; row++) multiplyRow(a + row * rowBytes, rowBytes, b, outBytes, out + row * outBytes);
}

/** The scale at which a sum of `depth` products cannot pass 2³¹. */
function productScale(values: usize, bytes: usize, depth: usize): f32 {
  return scaleFor(largestMagnitude(values, bytes), sqrt<f32>(f32(2e9) / f32(depth)));
}

/** Pairs the first half of a matrix's rows with the second half. */
function roundHalves(rows: usize, bytes: usize, scale: f32, out: usize): void {
  roundPairs(rows, rows + bytes / 2, bytes / 2, splat(scale), pinned(SIGNED), out);
}

/** About A·B, or A·Bᵀ, for a square B, into `out` as `Output` says. */
export function multiplyRounded<Output>(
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
  roundColumns(a, rows, rowBytes, scaleA, SIGNED, scratch);
  if (transposed) roundColumns(b, width, rowBytes, scaleB, SIGNED, columns);
  else roundHalves(b, width * rowBytes, scaleB, columns);
  const stride = transposed ? PANEL_BYTES : rowBytes;
  const panelStride: usize = transposed ? 4 * rowBytes : PANEL_BYTES;
  const factor: f32 = 1 / (scaleA * scaleB);
  tile<Words, PairProducts, InPanels, Output>(
    scratch,
    PANEL_BYTES,
    4 * rowBytes,
    rows,
    width / 2,
    columns,
    stride,
    panelStride,
    factor,
    out,
    rowBytes,
    0,
  );
}

/** Adds about Aᵀ·B, a square, to `out`. Both have `rows` rows, a multiple of eight. */
export function correlateRounded(a: usize, b: usize, rows: usize, rowBytes: usize, out: usize, scratch: usize): void {
  const bytes: usize = rows * rowBytes;
  const scaleA = productScale(a, bytes, rows);
  const scaleB = productScale(b, bytes, rows);
  const columns = scratch + bytes / 2;
  roundHalves(a, bytes, scaleA, scratch);
  roundHalves(b, bytes, scaleB, columns);
  const factor: f32 = 1 / (scaleA * scaleB);
  tile<Words, PairProducts, InPanels, Accumulate>(
    scratch,
    rowBytes,
    PANEL_BYTES,
    rowBytes / 4,
    rows / 2,
    columns,
    rowBytes,
    PANEL_BYTES,
    factor,
    out,
    rowBytes,
    0,
  );
}
