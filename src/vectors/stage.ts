import { DivergenceError } from "../core/errors.js";
import { Comparator } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Metric, Table } from "./table.js";

/** How many rows the kernels take at a time. They stay in the second-level cache. */
export const BLOCK_ROWS = 256;

export const comparatorOf = (metric: Metric) => (metric === "l1" ? Comparator.l1 : Comparator.dot);

/**
 * Brings rows into a machine's memory, padded, and for the cosine at unit length. The table itself stays outside, so
 * it is held only once and may be larger than a WebAssembly memory.
 */
export class Stage {
  /** Whole groups of sixteen floats, which a sketch needs. */
  readonly rowBytes: number;
  readonly #table: Table;
  readonly #unpadded: number;

  constructor(table: Table, layout: Layout) {
    this.rowBytes = 64 * Math.ceil(table.dim / 16);
    this.#table = table;
    this.#unpadded = layout.bytes((BLOCK_ROWS + 1) * this.rowBytes);
  }

  /** Puts the table's rows with these ids at `out`. */
  rows(machine: Machine, ids: ArrayLike<number>, out: number): void {
    const { rows, dim, metric } = this.#table;
    for (let first = 0; first < ids.length; first += BLOCK_ROWS) {
      const to = out + first * this.rowBytes;
      const from = this.rowBytes === 4 * dim ? to : this.#unpadded;
      const last = Math.min(first + BLOCK_ROWS, ids.length);
      const unpadded = machine.floats(from, (last - first) * dim);
      // Each run of consecutive ids is one copy.
      for (let start = first, end = first; start < last; start = end) {
        do end++;
        while (end < last && ids[end] === ids[end - 1] + 1);
        unpadded.set(rows.subarray(ids[start] * dim, (ids[start] + end - start) * dim), (start - first) * dim);
      }
      this.#spread(machine, from, last - first, metric, to);
    }
  }

  /** Puts any vectors of the table's length at `out`. */
  vectors(machine: Machine, vectors: readonly Float32Array[], out: number, metric = this.#table.metric): void {
    vectors.forEach((vector, index) => {
      machine.floats(this.#unpadded, vector.length).set(vector);
      this.#spread(machine, this.#unpadded, 1, metric, out + index * this.rowBytes);
    });
  }

  #spread({ kernels }: Machine, from: number, count: number, metric: Metric, out: number): void {
    if (from !== out) kernels.padRows(from, count, 4 * this.#table.dim, this.rowBytes, out);
    if (!kernels.allFinite(out, count * this.rowBytes)) {
      throw new DivergenceError("A vector holds a number that is not finite, so nothing can be compared with it.");
    }
    if (metric === "cosine") kernels.normalizeRows(out, count, this.rowBytes);
  }
}
