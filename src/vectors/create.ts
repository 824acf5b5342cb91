import { InputError } from "../core/errors.js";
import { Labels } from "../core/labels.js";
import { checkChoice, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { toLabel } from "../core/spelling.js";
import { areFinite } from "../formats/exchange/decimal.js";
import { type Metric, METRICS } from "./table.js";
import { kindsBySpelling } from "./titles.js";
import { Vectors } from "./vectors.js";

export type LabelledVector = readonly [label: string, vector: ArrayLike<number>];

export interface CreateVectorsOptions extends RunOptions {
  /** The default is the cosine. */
  metric?: Metric;
}

export function createVectors(
  platform: Platform,
  entries: Iterable<LabelledVector>,
  options: CreateVectorsOptions = {},
) {
  checkChoice("metric", options.metric, METRICS);
  const all = [...entries];
  const dim = all[0]?.[1]?.length;
  if (!dim) throw new InputError("There are no vectors. Give pairs of a label and its numbers.");
  const labels = new Labels();
  const rows = new Float32Array(all.length * dim);
  all.forEach(([given, vector], id) => {
    const label = toLabel(String(given));
    if (label === "") throw new InputError(`Vector ${id + 1} has an empty label.`);
    if (labels.add(label) !== id) throw new InputError(`The label "${label}" comes twice.`);
    const row = rows.subarray(id * dim, (id + 1) * dim);
    if (vector?.length === dim) row.set(vector);
    if (vector?.length !== dim || !areFinite(row))
      throw new InputError(`The vector of "${label}" must be ${dim} finite numbers.`);
  });
  const content = { labels, dim, rows, kinds: kindsBySpelling(labels), metric: options.metric ?? "cosine" };
  return new Vectors(platform, content, options);
}
