// Carries vectors into another table's space, by the linear map that best does so for the labels that both have.
import { allOf } from "../core/floats.js";
import { translate } from "../graph/align.js";
import { commonestFirst, rowOf, type Table } from "../vectors/table.js";
import type { Products } from "../vectors/products.js";

/** The commonest labels have the surest vectors, and this many fix the map. */
const MOST_SHARED = 20_000;
/** A label seen this often counts half in the fit. */
const HALF_COUNT = 20;

/** Replaces B by the X for which A·X = B, by Gauss-Jordan elimination. A is positive definite, so no row moves. */
function solve(a: Float64Array, b: Float64Array, size: number): void {
  for (let pivot = 0; pivot < size; pivot++) {
    const first = pivot * size;
    for (let row = 0; row < size * size; row += size) {
      if (row === first) continue;
      const factor = a[row + pivot] / a[first + pivot];
      for (let at = pivot; at < size; at++) a[row + at] -= factor * a[first + at];
      for (let at = 0; at < size; at++) b[row + at] -= factor * b[first + at];
    }
  }
  b.forEach((value, at) => (b[at] = value / a[Math.floor(at / size) * (size + 1)]));
}

/**
 * The rows of `from` in the space of `to`, at length 1. The map is a ridge regression that `stiffness` pulls towards
 * the identity: as strongly as that many labels along each axis would.
 */
export function alignRows(products: Products, from: Table, to: Table, stiffness: number): Float32Array {
  const { dim } = from;
  const ids = translate(from.labels, to.labels);
  const shared = commonestFirst(from)
    .filter((id) => ids[id] >= 0)
    .subarray(0, MOST_SHARED);
  const [sources, targets] = [0, 1].map(() => new Float32Array(shared.length * dim));
  shared.forEach((id, at) => {
    const count = Math.min(from.counts![id], to.counts![ids[id]]);
    const weigh = (value: number) => value * Math.sqrt(count / (count + HALF_COUNT));
    sources.set(rowOf(from, id).map(weigh), at * dim);
    targets.set(rowOf(to, ids[id]).map(weigh), at * dim);
  });
  const [gram, map] = [sources, targets].map((rows) => {
    const matrix = Float64Array.from(products.cross(sources, rows));
    for (let at = 0; at < matrix.length; at += dim + 1) matrix[at] += stiffness;
    return matrix;
  });
  solve(gram, map, dim);
  return products.normalize(products.times(allOf(from.rows), Float32Array.from(map)));
}
