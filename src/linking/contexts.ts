import type { RunOptions } from "../core/options.js";
import { Comparator } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { Stage } from "../vectors/stage.js";
import { commonestFirst, type Table } from "../vectors/table.js";

const CACHE_BYTES = 2 ** 26;
/** A word of this frequency counts half (Arora, Liang and Ma, 2017). */
const HALF_WEIGHT_FREQUENCY = 1e-4;
/** A word that counts for less, as `the` and `of` do, is passed over. */
const LEAST_WEIGHT = 0.02;
const SUMS = ["near", "topic", "entities", "others", "neighbors", "title"] as const;

/** Without counts, the rows are taken to be commonest first, and to follow Zipf's law. */
function weighWords(table: Table): Float32Array {
  const ids = commonestFirst(table, "word");
  const counts = Float64Array.from(ids, (id, rank) => table.counts?.[id] ?? 1 / (rank + 1));
  const total = counts.reduce((sum, count) => sum + count, 0);
  // In a small corpus every word is frequent.
  const half = total * Math.max(HALF_WEIGHT_FREQUENCY, 1 / ids.length);
  const weights = new Float32Array(table.labels.size);
  ids.forEach((id, rank) => (weights[id] = half / (half + counts[rank])));
  return weights;
}

/** Sums of a table's rows at unit length, and their cosines. A sum is named by its offset in the kernels' memory. */
export class Contexts {
  readonly #machine: Machine;
  readonly #plan: ReturnType<typeof plan>;
  readonly #floats: Float32Array;
  /** The row that each slot of the cache holds. */
  readonly #held: Int32Array;
  /** What each row counts for in a context: little for a common word, and 0 for what is no word. */
  readonly wordWeights: Float32Array;
  readonly sums: Record<(typeof SUMS)[number], number>;

  private constructor(
    private readonly table: Table,
    planned: ReturnType<typeof plan>,
    machine: Machine,
  ) {
    this.#machine = machine;
    this.#plan = planned;
    this.#floats = new Float32Array(machine.memory.buffer);
    this.#held = new Int32Array(planned.slots).fill(-1);
    this.wordWeights = weighWords(table);
    this.sums = planned.sums;
  }

  static async of(table: Table, options: RunOptions): Promise<Contexts> {
    const planned = plan(table);
    return new Contexts(table, planned, await Machine.start(planned.layout, options));
  }

  clear(sum: number): void {
    this.#floats.fill(0, sum / 4, (sum + this.#plan.rowBytes) / 4);
  }

  copy(from: number, to: number): void {
    this.#floats.copyWithin(to / 4, from / 4, (from + this.#plan.rowBytes) / 4);
  }

  /** A row of −1, which the table lacks, adds nothing. */
  add(sum: number, row: number, weight: number): void {
    if (row >= 0 && weight !== 0)
      this.#machine.kernels.addScaled(this.#offsetOf(row), weight, sum, this.#plan.rowBytes);
  }

  addWord(sum: number, row: number, weight = 1): void {
    if (row >= 0 && this.wordWeights[row] > LEAST_WEIGHT) this.add(sum, row, weight * this.wordWeights[row]);
  }

  addSum(sum: number, other: number): void {
    this.#machine.kernels.addScaled(other, 1, sum, this.#plan.rowBytes);
  }

  normalize(sum: number): void {
    this.#machine.kernels.normalizeRows(sum, 1, this.#plan.rowBytes);
  }

  dot(a: number, b: number): number {
    const { rowBytes, score } = this.#plan;
    this.#machine.kernels.scorePairs(Comparator.dot, a, 0, b, 1, rowBytes, score);
    return this.#floats[score / 4];
  }

  /** The dot product with a row, or 0 for a row of −1. */
  along(sum: number, row: number): number {
    return row < 0 ? 0 : this.dot(sum, this.#offsetOf(row));
  }

  read(sum: number): Float32Array {
    return this.#floats.slice(sum / 4, sum / 4 + this.table.dim);
  }

  #offsetOf(row: number): number {
    const { stage, slots, cache, rowBytes } = this.#plan;
    const slot = row % slots;
    if (this.#held[slot] !== row) stage.rows(this.#machine, [row], cache + slot * rowBytes);
    this.#held[slot] = row;
    return cache + slot * rowBytes;
  }
}

function plan(table: Table) {
  const layout = new Layout("Linking", "Use shorter vectors.");
  const stage = new Stage({ ...table, metric: "cosine" }, layout);
  const { rowBytes } = stage;
  const slots = Math.min(table.labels.size, Math.floor(CACHE_BYTES / rowBytes));
  const sums = Object.fromEntries(SUMS.map((name) => [name, layout.bytes(rowBytes)])) as Contexts["sums"];
  return { layout, stage, rowBytes, slots, sums, score: layout.words(8), cache: layout.bytes(slots * rowBytes) };
}
