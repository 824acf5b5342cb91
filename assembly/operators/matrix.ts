// y = x·M, for Structured Embeddings. With scratch space the products are rounded to 16 bits.
import { correlateRounded, multiply, multiplyRounded } from "../products";
import { addLineProducts, addOuterProduct } from "../row-products";
import { addScaled } from "../rows";

export function apply(matrix: usize, rows: usize, count: usize, rowBytes: usize, out: usize, scratch: usize): void {
  if (scratch) multiplyRounded(rows, count, rowBytes, matrix, false, out, scratch);
  else multiply(rows, count, rowBytes, matrix, rowBytes, out);
}

/** ∂x += ∂y·Mᵀ */
export function pullBack(
  matrix: usize,
  outGradients: usize,
  count: usize,
  rowBytes: usize,
  gradients: usize,
  scratch: usize,
): void {
  const bytes: usize = count * rowBytes;
  if (scratch) {
    multiplyRounded(outGradients, count, rowBytes, matrix, true, scratch, scratch + bytes);
    addScaled(scratch, 1, gradients, bytes);
    return;
  }
  for (let row: usize = 0; row < bytes; row += rowBytes)
    addLineProducts(matrix, outGradients + row, rowBytes, gradients + row);
}

/** ∂M += xᵀ·∂y */
export function addGradient(
  rows: usize,
  outGradients: usize,
  count: usize,
  rowBytes: usize,
  gradient: usize,
  scratch: usize,
): void {
  if (scratch) {
    const bytes: usize = (rowBytes / 4) * rowBytes;
    correlateRounded(rows, outGradients, count, rowBytes, scratch, scratch + bytes);
    addScaled(scratch, 1, gradient, bytes);
    return;
  }
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes)
    addOuterProduct(rows + row, outGradients + row, rowBytes, gradient);
}
