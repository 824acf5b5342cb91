import { indices } from "../../core/arrays.js";
import { StringSet } from "../../core/string-set.js";

/** A value for each row. It is a function, since millions of strings would not fit the JavaScript heap. */
export type Column<Value> = (index: number) => Value;

/** A table of vectors as the exports see it, in the order in which it is written. */
export interface LabelledRows {
  count: number;
  dim: number;
  label: Column<string>;
  row: Column<Float32Array>;
  /** What else is known of each label, such as its display name or its count. */
  columns: Record<string, Column<string> | Column<number>>;
}

const BATCH_FLOATS = 2 ** 18;

/** The rows' indexes, about a megabyte's worth at a time. */
export function* rowBatches({ count, dim }: LabelledRows, floats = BATCH_FLOATS): Generator<number[]> {
  const size = Math.ceil(floats / dim);
  for (let first = 0; first < count; first += size) {
    yield Array.from({ length: Math.min(size, count - first) }, (_, at) => first + at);
  }
}

/**
 * The labels that a format cannot hold, as it can, by index. One that `spell` leaves alone keeps its spelling, and
 * `isLabel` tells those. One that it changes into another's gets `~2`, `~3` and so on, so that two never merge.
 */
export function respell(
  { count, label }: LabelledRows,
  spell: (label: string) => string,
  isLabel: (text: string) => boolean,
) {
  const taken = new StringSet();
  const isTaken = (text: string) => taken.find(text) >= 0 || (spell(text) === text && isLabel(text));
  const repeats = new Map<string, number>();
  const places = new Int32Array(count).fill(-1);
  for (let index = 0; index < count; index++) {
    const exact = label(index);
    const stem = spell(exact);
    if (stem === exact) continue;
    let spelt = stem;
    while (isTaken(spelt)) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      spelt = `${stem}~${repeats.get(stem)}`;
    }
    places[index] = taken.add(spelt);
  }
  return {
    changed: indices(count).filter((index) => places[index] >= 0),
    label: (index: number) => (places[index] < 0 ? label(index) : taken.list.at(places[index])),
  };
}
