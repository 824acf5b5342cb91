import { indices } from "../core/arrays.js";
import { Labels } from "../core/labels.js";
import { rowOf, type Table } from "../vectors/table.js";

/** A table, with what each of its rows is multiplied by. */
export interface Term extends Table {
  weightOf(id: number): number;
}

/** The label that another one stands for, which is mostly itself. */
export type Resolve = (label: string) => string;

/**
 * Rows and counts summed by label. The first table's labels keep their ids, and the others' follow. So one of the first
 * that now stands for another stays, with a copy of that one's row.
 */
export function sumTables(terms: readonly Term[], resolve: Resolve = (label) => label): Table<Float32Array> {
  const [{ dim, metric, labels: first }] = terms;
  const labels: Labels = first.select(indices(first.size));
  const places = terms.map((term) => Uint32Array.from(term.labels, (label) => labels.add(resolve(label))));
  for (const term of terms.slice(1)) labels.adoptNames(term.labels);
  const rows = new Float32Array(labels.size * dim);
  const counts = new Float64Array(labels.size);
  const kinds = new Uint8Array(labels.size);
  terms.forEach((term, index) => {
    places[index].forEach((place, id) => {
      const [weight, row] = [term.weightOf(id), rowOf(term, id)];
      for (let at = 0; at < dim; at++) rows[place * dim + at] += weight * row[at];
      counts[place] += term.counts![id];
      kinds[place] = term.kinds![id];
    });
  });
  places[0].forEach((place, id) => {
    if (place === id) return;
    rows.copyWithin(id * dim, place * dim, (place + 1) * dim);
    kinds[id] = kinds[place];
  });
  return { labels, dim, rows, metric, counts, kinds };
}
