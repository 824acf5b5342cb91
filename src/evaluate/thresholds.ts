import { indices } from "../core/arrays.js";

/** The threshold with the most right answers, where a value at or above it is called true. It lies midway in a gap. */
export function bestThreshold(values: ArrayLike<number>, truth: ArrayLike<number>, rows: Uint32Array): number {
  const sorted = rows.toSorted((a, b) => values[a] - values[b]);
  const cuts: number[] = [];
  let [gain, best] = [0, 0];
  for (const at of indices(sorted.length + 1)) {
    const [below, above] = [values[sorted[at - 1]], values[sorted[at]]];
    if (below !== above && gain >= best) {
      if (gain > best) cuts.length = 0;
      best = gain;
      cuts.push(at === 0 ? -Number.MAX_VALUE : at === sorted.length ? Number.MAX_VALUE : (below + above) / 2);
    }
    gain += truth[sorted[at]] ? -1 : 1;
  }
  return cuts[cuts.length >> 1];
}

/** A threshold for each relation. One that lacks true or false rows takes that of all the rows. */
export function fitThresholds(
  values: ArrayLike<number>,
  truth: ArrayLike<number>,
  byRelation: Uint32Array[],
): number[] {
  const shared = bestThreshold(values, truth, indices(values.length));
  return byRelation.map((rows) =>
    rows.some((row) => truth[row]) && rows.some((row) => !truth[row]) ? bestThreshold(values, truth, rows) : shared,
  );
}
