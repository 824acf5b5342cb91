// y = x·M, for Structured Embeddings. With scratch space the products are rounded to 16 bits.
import { correlateRounded, multiply, multiplyRounded } from "../products";
import { addScaled } from "../rows";
import { dot } from "../sums";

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
  for (let row: usize = 0; row < bytes; row += rowBytes) {
    for (let at = gradients + row, line = matrix; at < gradients + row + rowBytes; at += 4, line += rowBytes) {
      store<f32>(at, load<f32>(at) + dot(line, outGradients + row, rowBytes));
    }
  }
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
  for (let row: usize = 0; row < count * rowBytes; row += rowBytes) {
    for (let at = rows + row, line = gradient; at < rows + row + rowBytes; at += 4, line += rowBytes) {
      const value = load<f32>(at);
      if (value !== 0) addScaled(outGradients + row, value, line, rowBytes);
    }
  }
}
