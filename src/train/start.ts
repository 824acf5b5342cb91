// Entities that start from other vectors, such as those accumulated from text, and not from noise.
import { InputError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import type { RunOptions } from "../core/options.js";
import { planWhitening } from "../indexing/whitening.js";
import { padded } from "../kernels/abi/blocks.js";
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

/** The rows at length 1, with at most `dim` floats that count. Longer ones are turned onto their principal axes first. */
export async function shortenStart(start: Start, dim: number, options: RunOptions): Promise<Start> {
  const products = await Products.start(start.dim, options);
  const units = products.normalize(start.rows.slice());
  if (start.dim <= dim) return { ...start, rows: units };
  const { sum, product: matrix, lengths } = products.regions;
  products.cross(units, units);
  planWhitening(products.machine, { width: padded(start.dim), sums: [sum], matrix, lengths }, dim, (value) => value);
  return { ...start, rows: products.normalize(products.times(units, products.take(matrix))) };
}

/** Replaces the random start of these entities, once shortened, in a trainer that was just initialised. */
export function applyStart(trainer: Trainer, start: Start): void {
  const { dim, entitySpread } = trainer.plan.settings;
  const weights = trainer.take();
  const { state } = trainer;
  start.ids.forEach((id, at) => {
    const vector = start.rows.subarray(at * start.dim, at * start.dim + Math.min(dim, start.dim));
    const row = weights.entities.subarray(id * dim, (id + 1) * dim);
    // A trace of the noise stays, so that equal vectors can part and shorter ones fill the row.
    row.forEach((noise, column) => (row[column] = 0.1 * noise + entitySpread * (vector[column] ?? 0)));
    if (id < state.length) state[id] += START_DAMPING / padded(dim);
  });
  trainer.put(weights);
}
