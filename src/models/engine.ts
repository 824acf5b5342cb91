import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { clearHeaps, heapBytes, readHeap, type Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { notFinite } from "./scan.js";
import { BLOCK, finiteScores, planTripleScorer, TripleScorer } from "./triple-scorer.js";
import { areFinite, entityAt, parametersAt, planWeights, putWeights, type Shape, type Weights } from "./weights.js";

/** Where candidates move, the latest few moved tables are kept, within this much memory. */
const CACHE_BYTES = 128 * 2 ** 20;
const MOST_CACHED = 8;

function planEngine(layout: Layout, shape: Shape) {
  const resident = planWeights(layout, shape);
  const { entityCount, rowBytes, movesCandidates } = resident;
  const tableBytes = entityCount * rowBytes;
  const cached = movesCandidates ? Math.min(MOST_CACHED, Math.floor(CACHE_BYTES / tableBytes)) : 0;
  return {
    ...planTripleScorer(layout, resident),
    scores: layout.words(padded(entityCount)),
    heap: layout.bytes(heapBytes(1, entityCount)),
    tables: Array.from({ length: cached }, () => layout.bytes(tableBytes)),
  };
}

/** Exact scores on the calling thread, for single questions and for given triples. */
export class Engine extends TripleScorer {
  /** For each direction asked lately, oldest first: its moved table, or undefined if it was asked only once. */
  readonly #recent = new Map<number, number | undefined>();

  private constructor(
    machine: Machine,
    protected override readonly plan: ReturnType<typeof planEngine>,
  ) {
    super(machine, plan);
  }

  static async start(shape: Shape, weights: Weights, options: RunOptions): Promise<Engine> {
    const layout = new Layout("This model", "Train it with a smaller --dim.");
    const plan = planEngine(layout, shape);
    const machine = await Machine.start(layout, options);
    putWeights(machine, plan.resident, weights);
    if (!areFinite(machine, plan.resident)) throw notFinite();
    return new Engine(machine, plan);
  }

  /** Every entity's score as the query's answer. The view lasts until the next call, and may be changed for `best`. */
  scoreEntities(anchor: number, direction: number): Float32Array {
    const { kernels } = this.machine;
    const { resident, queries, candidates, scores } = this.plan;
    const { operator, comparator, rowBytes, entityCount, movesCandidates } = resident;
    kernels.applyOperator(
      operator,
      parametersAt(resident, direction),
      entityAt(resident, anchor),
      1,
      rowBytes,
      queries,
      0,
    );
    const table = movesCandidates ? this.#movedTable(direction ^ 1) : resident.entities;
    for (let id = 0; id < entityCount; id += BLOCK) {
      const count = Math.min(BLOCK, entityCount - id);
      if (table === undefined) {
        kernels.applyOperator(
          operator,
          parametersAt(resident, direction ^ 1),
          entityAt(resident, id),
          count,
          rowBytes,
          candidates,
          0,
        );
      }
      kernels.scorePairs(
        comparator,
        queries,
        0,
        table === undefined ? candidates : table + id * rowBytes,
        count,
        rowBytes,
        scores + 4 * id,
      );
    }
    return finiteScores(this.machine, scores, entityCount);
  }

  /** The best of the scores that `scoreEntities` returned, leaving out any that were set to −∞. */
  best(top: number): Scored[] {
    const { resident, scores, heap } = this.plan;
    const size = Math.min(top, resident.entityCount);
    this.machine.floats(scores, padded(resident.entityCount)).fill(-Infinity, resident.entityCount);
    clearHeaps(this.machine, heap, 1, size);
    this.machine.kernels.keepBest(scores, 1, resident.entityCount, 0, 0, 0, 0, 0, 0, size, heap);
    return readHeap(this.machine, heap, 0, size);
  }

  /** A table is kept only from a direction's second question on: a lone one would just touch more memory. */
  #movedTable(direction: number): number | undefined {
    const { resident, tables } = this.plan;
    const recent = this.#recent;
    let table = recent.get(direction);
    const isRepeat = recent.delete(direction);
    if (recent.size >= tables.length) recent.delete(recent.keys().next().value!);
    if (isRepeat && table === undefined && tables.length > 0) {
      table = tables.find((offset) => ![...recent.values()].includes(offset))!;
      const { operator, entities, entityCount, rowBytes } = resident;
      this.machine.kernels.applyOperator(
        operator,
        parametersAt(resident, direction),
        entities,
        entityCount,
        rowBytes,
        table,
        0,
      );
    }
    recent.set(direction, table);
    return table;
  }
}
