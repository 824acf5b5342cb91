// Growing, sorting and searching typed arrays.

/** Offsets into these arrays have 32 bits, so room past this would be of no use. */
const MAX_LENGTH = 2 ** 32 - 1;

/** The array itself if it has `length` elements, or else a copy with room to spare. */
export function withRoom<Items extends Uint8Array | Uint32Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const Kind = items instanceof Uint8Array ? Uint8Array : Uint32Array;
  const grown = new Kind(Math.max(length, Math.min(2 * items.length, MAX_LENGTH)));
  grown.set(items);
  return grown as Items;
}

/** The first index from `low` up to `high` whose value is at least `value`. */
export function lowerBound(sorted: Uint32Array | Float64Array, value: number, low: number, high: number): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function indices(count: number): Uint32Array {
  const all = new Uint32Array(count);
  for (let index = 0; index < count; index++) all[index] = index;
  return all;
}

/**
 * A stable counting sort of `order`, indices of records, by the word at `column`, which is below `limit`. The indices
 * with value v end up from `starts[v]` up to `starts[v + 1]`.
 */
export function sortRecords(
  words: ArrayLike<number>,
  width: number,
  column: number,
  limit: number,
  order: Uint32Array,
) {
  const starts = new Uint32Array(limit + 1);
  for (let at = 0; at < order.length; at++) starts[words[width * order[at] + column] + 1]++;
  for (let value = 0; value < limit; value++) starts[value + 1] += starts[value];
  const next = starts.slice();
  const sorted = new Uint32Array(order.length);
  for (let at = 0; at < order.length; at++) sorted[next[words[width * order[at] + column]]++] = order[at];
  return { order: sorted as Uint32Array, starts };
}

export function sortByKey(keys: ArrayLike<number>, limit: number) {
  return sortRecords(keys, 1, 0, limit, indices(keys.length));
}
