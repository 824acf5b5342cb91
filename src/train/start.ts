// Entities that start from other vectors, such as those accumulated from text, and not from noise.
import { InputError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import type { RunOptions } from "../core/options.js";
import { planWhitening } from "../indexing/whitening.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Settings } from "../models/settings.js";
import { Products } from "../vectors/products.js";
import { rowOf, type Table } from "../vectors/table.js";
import { entityLabel } from "../vectors/titles.js";
import type { Trainer } from "./trainer.js";

/** Added to Adagrad's sum for these entities, so that their first steps do not undo the start. */
const START_DAMPING = 30;

/** Some of a graph's entities, with a vector for each. */
export interface Start {
  ids: Uint32Array;
  dim: number;
  rows: Float32Array;
}

/** An entity goes by its label among accumulated vectors, by its own, or else by the word. */
export function findStart(entities: Labels, table: Table): Start {
  const rowFor = (label: string) =>
    [entityLabel(label), label, label.toLowerCase()].map((each) => table.labels.find(each));
  const found = Int32Array.from(
    entities,
    (label, id) => [label, ...entities.aliasesOf(id)].flatMap(rowFor).find((row) => row >= 0) ?? -1,
  );
  const ids = Uint32Array.from(found.keys()).filter((id) => found[id] >= 0);
  if (ids.length === 0) {
    throw new InputError(`The vectors to start from have none of the graph's entities, such as "${entities.at(0)}".`);
  }
  const rows = new Float32Array(ids.length * table.dim);
  ids.forEach((id, at) => rows.set(rowOf(table, found[id]), at * table.dim));
  return { ids, dim: table.dim, rows };
}

/** The rows at length 1, with nothing past `dim` floats. Longer ones are turned onto their principal axes first. */
async function shorten({ rows, dim: given }: Start, dim: number, options: RunOptions): Promise<Float32Array> {
  const products = await Products.start(given, options);
  const units = products.normalize(rows.slice());
  if (given <= dim) return units;
  const { sum, product: matrix, lengths } = products.regions;
  products.cross(units, units);
  planWhitening(products.machine, { width: padded(given), sums: [sum], matrix, lengths }, dim, (value) => value);
  return products.normalize(products.times(units, products.take(matrix)));
}

/** Replaces the random start of these entities in a trainer that was just initialised. */
export async function applyStart(
  trainer: Trainer,
  start: Start,
  settings: Settings,
  options: RunOptions,
): Promise<void> {
  const { dim, entitySpread } = settings;
  const rows = await shorten(start, dim, options);
  const weights = trainer.take();
  const { state } = trainer;
  start.ids.forEach((id, at) => {
    const vector = rows.subarray(at * start.dim, at * start.dim + Math.min(dim, start.dim));
    const row = weights.entities.subarray(id * dim, (id + 1) * dim);
    // A trace of the noise stays, so that equal vectors can part and shorter ones fill the row.
    row.forEach((noise, column) => (row[column] = 0.1 * noise + entitySpread * (vector[column] ?? 0)));
    if (id < state.length) state[id] += START_DAMPING / padded(dim);
  });
  trainer.put(weights);
}
