// Matrix products over padded rows: exact in float32, or rounded to 16-bit integers for training.
import { LANE_BYTES, PANEL_BYTES, add, broadcast, loadLane, mul, splat, storeLane } from "./lanes";
import { SIGNED, roundColumns, roundPairs, roundRows, scaleFor, transpose } from "./pairs";
import { clear, largestMagnitude } from "./rows";
import { FloatProducts, PairProducts, tile } from "./tile";

/** One row of `multiply`, which a tile would compute four times. The sums run in the same order. */
function multiplyRow(row: usize, rowBytes: usize, b: usize, outBytes: usize, out: usize): void {
  clear(out, outBytes);
  for (let k = row; k < row + rowBytes; k += 16, b += 4 * outBytes) {
    const x0 = broadcast<Lane>(k);
    const x1 = broadcast<Lane>(k + 4);
    const x2 = broadcast<Lane>(k + 8);
    const x3 = broadcast<Lane>(k + 12);
    const b1 = b + outBytes;
    const b2 = b1 + outBytes;
    const b3 = b2 + outBytes;
    for (let at: usize = 0; at < outBytes; at += LANE_BYTES) {
      let sum = add(loadLane(out + at), mul(x0, loadLane(b + at)));
      sum = add(sum, mul(x1, loadLane(b1 + at)));
      sum = add(sum, mul(x2, loadLane(b2 + at)));
      storeLane(out + at, add(sum, mul(x3, loadLane(b3 + at))));
    }
  }
}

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
