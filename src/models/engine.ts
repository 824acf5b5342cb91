import type { Floats } from "../core/floats.js";
import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { clearHeaps, heapBytes, readHeap, type Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { notFinite } from "./not-finite.js";
import { BLOCK, finiteScores, planTripleScorer, TripleScorer } from "./triple-scorer.js";
import {
  areFinite,
  entityAt,
  isHeldWhole,
  parametersAt,
  planWeights,
  putEntities,
  putParameters,
  type Shape,
  type StoredWeights,
} from "./weights.js";

/** Where candidates move, the latest few moved tables are kept, within this much memory. */
const CACHE_BYTES = 128 * 2 ** 20;
const MOST_CACHED = 8;

function planEngine(layout: Layout, shape: Shape, isHeld: boolean) {
  const { entityCount } = shape;
  const resident = planWeights(layout, { ...shape, entityCount: isHeld ? entityCount : 0 });
  const { rowBytes, movesCandidates } = resident;
  const tableBytes = entityCount * rowBytes;
  const cached = movesCandidates && isHeld ? Math.min(MOST_CACHED, Math.floor(CACHE_BYTES / tableBytes)) : 0;
  return {
    ...planTripleScorer(layout, resident),
    entityCount,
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
    stored?: Floats,
  ) {
    super(machine, plan, stored);
  }

  static async start(shape: Shape, weights: StoredWeights, options: RunOptions): Promise<Engine> {
    const layout = new Layout("This model", "Train it with a smaller --dim.");
    const isHeld = isHeldWhole(weights);
    const plan = planEngine(layout, shape, isHeld);
    const machine = await Machine.start(layout, options);
    if (isHeld) putEntities(machine, plan.resident, 0, weights.entities);
    putParameters(machine, plan.resident, weights.parameters);
    if (!areFinite(machine, plan.resident)) throw notFinite();
    return new Engine(machine, plan, isHeld ? undefined : weights.entities);
  }

  /** Every entity's score as the query's answer. The view lasts until the next call, and may be changed for `best`. */
  scoreEntities(anchor: number, direction: number): Float32Array {
    const { kernels } = this.machine;
    const { resident, entityCount, gathered, queries, candidates, scores } = this.plan;
    const { operator, comparator, rowBytes, movesCandidates } = resident;
    this.fetch(Uint32Array.of(anchor), direction, queries);
    const table = movesCandidates ? this.#movedTable(direction ^ 1) : undefined;
    const candidatesAt = (id: number, count: number) => {
      if (table !== undefined) return table + id * rowBytes;
      const rows = this.stored ? this.readStored(id, count, gathered) : entityAt(resident, id);
      if (!movesCandidates) return rows;
      kernels.applyOperator(operator, parametersAt(resident, direction ^ 1), rows, count, rowBytes, candidates, 0);
      return candidates;
    };
    for (let id = 0; id < entityCount; id += BLOCK) {
      const count = Math.min(BLOCK, entityCount - id);
      kernels.scorePairs(comparator, queries, 0, candidatesAt(id, count), count, rowBytes, scores + 4 * id);
    }
    return finiteScores(this.machine, scores, entityCount);
  }

  /** The best of the scores that `scoreEntities` returned, leaving out any that were set to −∞. */
  best(top: number): Scored[] {
    const { entityCount, scores, heap } = this.plan;
    const size = Math.min(top, entityCount);
    this.machine.floats(scores, padded(entityCount)).fill(-Infinity, entityCount);
    clearHeaps(this.machine, heap, 1, size);
    this.machine.kernels.keepBest(scores, 1, entityCount, 0, 0, 0, 0, 0, 0, size, heap);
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
