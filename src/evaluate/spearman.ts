import { dot } from "../core/numbers.js";

/** Ranks from 0, with tied values sharing the mean of theirs. */
function ranks(values: readonly number[]): number[] {
  const order = values.map((_, at) => at).sort((a, b) => values[a] - values[b]);
  const ranked = values.map(() => 0);
  for (let start = 0, end = 0; start < order.length; start = end) {
    do end++;
    while (end < order.length && values[order[end]] === values[order[start]]);
    for (let at = start; at < end; at++) ranked[order[at]] = (start + end - 1) / 2;
  }
  return ranked;
}

/** Spearman's rank correlation. Where one side is all ties it orders nothing, and that is 0. */
export function spearman(xs: readonly number[], ys: readonly number[]): number {
  const middle = (xs.length - 1) / 2;
  const [x, y] = [xs, ys].map((values) => ranks(values).map((rank) => rank - middle));
  const scale = Math.sqrt(dot(x, x) * dot(y, y));
  return scale > 0 ? dot(x, y) / scale : 0;
}
