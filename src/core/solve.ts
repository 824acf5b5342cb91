/** Replaces B by the X for which A·X = B, by Gauss-Jordan elimination. A is positive definite, so no row moves. */
export function solve(a: Float64Array, b: Float64Array, size: number): void {
  const columns = b.length / size;
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = 0; row < size; row++) {
      if (row === pivot) continue;
      const factor = a[row * size + pivot] / a[pivot * size + pivot];
      for (let at = pivot; at < size; at++) a[row * size + at] -= factor * a[pivot * size + at];
      for (let at = 0; at < columns; at++) b[row * columns + at] -= factor * b[pivot * columns + at];
    }
  }
  b.forEach((value, at) => (b[at] = value / a[Math.floor(at / columns) * (size + 1)]));
}
