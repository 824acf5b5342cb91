// Carries vectors into another table's space, by the linear map that best does so for the labels that both have.
import { allOf } from "../core/floats.js";
import { solve } from "../core/solve.js";
import { translate } from "../graph/align.js";
import type { Products } from "../vectors/products.js";
import { commonestFirst, rowOf, type Table } from "../vectors/table.js";

/** The commonest labels have the surest vectors, and this many fix the map. */
const MOST_SHARED = 20_000;
/** A label seen this often counts half in the fit. */
const HALF_COUNT = 20;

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
