import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { clearHeaps, heapBytes, readHeap } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { BLOCK_ROWS, comparatorOf, Stage } from "./stage.js";
import type { Table } from "./table.js";

function plan(table: Table, count: number, mostTop: number) {
  const layout = new Layout("A sketch of the vectors", "");
  const stage = new Stage(table, layout);
  const { rowBytes } = stage;
  return {
    layout,
    stage,
    query: layout.bytes(rowBytes),
    block: layout.bytes(BLOCK_ROWS * rowBytes),
    heap: layout.bytes(heapBytes(1, mostTop)),
    scores: layout.words(padded(count)),
    hopeful: layout.words(count),
    bytes: layout.bytes(((padded(count) + 8) * rowBytes) / 4),
  };
}

/** Some rows of a table at a byte a value: enough to rule out nearly all of them as a query's neighbours. */
export class Sketch {
  /** One for each block of rows. */
  readonly #scales: number[] = [];

  private constructor(
    private readonly table: Table,
    private readonly ids: Uint32Array,
    private readonly at: ReturnType<typeof plan>,
    private readonly machine: Machine,
  ) {
    const { stage, block, bytes } = at;
    for (let first = 0; first < ids.length; first += BLOCK_ROWS) {
      const own = ids.subarray(first, first + BLOCK_ROWS);
      stage.rows(machine, own, block);
      this.#scales.push(
        machine.kernels.sketchRows(block, own.length, stage.rowBytes, bytes + (first * stage.rowBytes) / 4),
      );
    }
  }

  static async of(table: Table, ids: Uint32Array, mostTop: number, options: RunOptions): Promise<Sketch> {
    const at = plan(table, ids.length, mostTop);
    return new Sketch(table, ids, at, await Machine.start(at.layout, options));
  }

  /** Ids among which the `top` best certainly are. `lowestScore` gives the worst exact score of some ids. */
  shortlist(query: Float32Array, top: number, lowestScore: (ids: Uint32Array) => number): Uint32Array {
    const { machine, ids, at } = this;
    const { rowBytes } = at.stage;
    const comparator = comparatorOf(this.table.metric);
    at.stage.vectors(machine, [query], at.query);
    const tolerances = this.#scales.map((scale, block) => {
      const first = block * BLOCK_ROWS;
      const count = Math.min(BLOCK_ROWS, ids.length - first);
      const [sketch, out] = [at.bytes + (first * rowBytes) / 4, at.scores + 4 * first];
      return machine.kernels.scoreSketch(comparator, at.query, sketch, count, rowBytes, scale, out, at.block);
    });

    // Any `top` rows set a bar that the best must reach, and the likeliest set the highest.
    clearHeaps(machine, at.heap, 1, top);
    machine.kernels.keepBest(at.scores, 1, ids.length, 0, comparator, 0, 0, 0, 0, top, at.heap);
    const bar = lowestScore(Uint32Array.from(readHeap(machine, at.heap, 0, top), ({ id }) => ids[id]));

    const found = tolerances.reduce((listed, tolerance, block) => {
      const first = block * BLOCK_ROWS;
      const count = Math.min(BLOCK_ROWS, ids.length - first);
      const out = at.hopeful + 4 * listed;
      return listed + machine.kernels.listAtLeast(at.scores + 4 * first, count, bar - tolerance, first, out);
    }, 0);
    return machine.words(at.hopeful, found).map((row) => ids[row]);
  }
}
