import { indices } from "../core/arrays.js";

/** The places of the `top` highest values, highest first and then in order. A value of −∞ is never among them. */
export function highest(values: Float32Array | Float64Array, top: number): Uint32Array {
  const bar = values.toSorted().at(-top) ?? -Infinity;
  const kept = indices(values.length).filter((at) => values[at] >= bar && values[at] > -Infinity);
  return kept.sort((a, b) => values[b] - values[a] || a - b).subarray(0, top);
}
