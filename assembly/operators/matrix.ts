// y = x·M, for Structured Embeddings. With scratch space the products are rounded to 16 bits.
import { correlateRounded, multiply, multiplyRounded } from "../products";
import { addLineProducts, addOuterProduct } from "../row-products";
import { Accumulate, Replace } from "../tile";

export function apply(matrix: usize, rows: usize, count: usize, rowBytes: usize, out: usize, scratch: usize): void {
  if (scratch) multiplyRounded<Replace>(rows, count, rowBytes, matrix, false, out, scratch);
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
  if (scratch) return multiplyRounded<Accumulate>(outGradients, count, rowBytes, matrix, true, gradients, scratch);
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes)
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
  if (scratch) return correlateRounded(rows, outGradients, count, rowBytes, gradient, scratch);
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes)
    addOuterProduct(rows + row, outGradients + row, rowBytes, gradient);
}
