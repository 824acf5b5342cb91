/** A table of vectors as the exports see it, in the order in which it is written. */
export interface LabelledRows {
  dim: number;
  labels: readonly string[];
  row(index: number): Float32Array;
  /** What else is known of each label, such as its display name or its count. */
  columns: Record<string, readonly string[] | readonly number[]>;
}

const BATCH_FLOATS = 2 ** 18;

/** The rows' indexes, about a megabyte's worth at a time. */
export function* rowBatches({ labels, dim }: LabelledRows, floats = BATCH_FLOATS): Generator<number[]> {
  const size = Math.ceil(floats / dim);
  for (let first = 0; first < labels.length; first += size) {
    yield Array.from({ length: Math.min(size, labels.length - first) }, (_, at) => first + at);
  }
}

/**
 * Labels as a format can hold them. One that `spell` leaves alone keeps its spelling; one that it changes into
 * another's gets `~2`, `~3` and so on, so that two never merge.
 */
export function respell(labels: readonly string[], spell: (label: string) => string): string[] {
  const spelt = labels.map(spell);
  if (spelt.every((label, index) => label === labels[index])) return spelt;
  const taken = new Set(labels.filter((label, index) => label === spelt[index]));
  const repeats = new Map<string, number>();
  return spelt.map((stem, index) => {
    if (stem === labels[index]) return stem;
    let label = stem;
    while (taken.has(label)) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      label = `${stem}~${repeats.get(stem)}`;
    }
    taken.add(label);
    return label;
  });
}
