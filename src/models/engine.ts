import type { Floats } from "../core/floats.js";
import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { clearHeaps, heapBytes, readHeap, type Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { planCeilings, writeCeilings } from "./ceilings.js";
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
/** A table is moved a part with each of this many questions, so that none of them waits for all of it. */
const CACHE_STEPS = 16;
/** So many of the highest ceilings are scored first, beyond those asked for, to set the bar for the rest. */
const LIKELIEST = 100;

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
    ceilings: planCeilings(layout, resident),
    tables: Array.from({ length: cached }, () => layout.bytes(tableBytes)),
  };
}

/** Exact scores on the calling thread, for single questions and for given triples. */
export class Engine extends TripleScorer {
  /** For each direction asked lately, oldest first: its table, and how many entities have been moved into it. */
  readonly #recent = new Map<number, { table: number; moved: number }>();
  #largest?: number;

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

  /** Every entity's score as the query's answer. The view lasts until the next call. */
  scoreEntities(anchor: number, direction: number): Float32Array {
    return this.#scoreAll(direction, this.#ask(anchor, direction));
  }

  /** The query's `top` answers, less the `hidden` ones. Of equal scores, the lower id is the better. */
  bestAnswers(anchor: number, direction: number, top: number, hidden: Iterable<number> = []): Scored[] {
    const { plan, machine } = this;
    const { ceilings, entityCount, scores, heap } = plan;
    const table = this.#ask(anchor, direction);
    const isBounded = ceilings && table === undefined && 4 * (top + LIKELIEST) < entityCount;
    const slack = isBounded ? writeCeilings(this, { ...plan, ceilings }, direction ^ 1, this.#largestValue()) : 0;
    const values = isBounded ? finiteScores(machine, scores, entityCount) : this.#scoreAll(direction, table);
    for (const id of hidden) values[id] = -Infinity;
    if (!isBounded) return this.#highest(top);

    const likeliest = Uint32Array.from(this.#highest(top + LIKELIEST), ({ id }) => id);
    const bar = this.#scoreSome(direction, likeliest).sort().at(-top) ?? -Infinity;
    const hopeful = machine.words(heap, machine.kernels.listAtLeast(scores, entityCount, bar - slack, 0, heap)).slice();
    const exact = this.#scoreSome(direction, hopeful);
    values.fill(-Infinity);
    hopeful.forEach((id, at) => (values[id] = exact[at]));
    return this.#highest(top);
  }

  /** Puts the query in `plan.queries`, and returns the table of its moved candidates if there is one. */
  #ask(anchor: number, direction: number): number | undefined {
    this.fetch(Uint32Array.of(anchor), direction, this.plan.queries);
    return this.plan.tables.length > 0 ? this.#movedTable(direction ^ 1) : undefined;
  }

  #largestValue(): number {
    const { entities, entityCount, rowBytes } = this.plan.resident;
    return (this.#largest ??= this.machine.kernels.largestMagnitude(entities, entityCount * rowBytes));
  }

  #scoreSome(direction: number, ids: Uint32Array): Float32Array {
    const { resident, queries, candidates, values } = this.plan;
    return this.measureEach(ids, direction ^ 1, (count) =>
      this.machine.kernels.scorePairs(resident.comparator, queries, 0, candidates, count, resident.rowBytes, values),
    );
  }

  #scoreAll(direction: number, table: number | undefined): Float32Array {
    const { kernels } = this.machine;
    const { resident, entityCount, gathered, queries, candidates, scores } = this.plan;
    const { operator, comparator, rowBytes, movesCandidates } = resident;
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

  /** The best of `plan.scores`, leaving out any that were set to −∞. */
  #highest(top: number): Scored[] {
    const { entityCount, scores, heap } = this.plan;
    const size = Math.min(top, entityCount);
    this.machine.floats(scores, padded(entityCount)).fill(-Infinity, entityCount);
    clearHeaps(this.machine, heap, 1, size);
    this.machine.kernels.keepBest(scores, 1, entityCount, 0, 0, 0, 0, 0, 0, size, heap);
    return readHeap(this.machine, heap, 0, size);
  }

  /** Moving starts with a direction's second question: for a lone one it would just touch more memory. */
  #movedTable(direction: number): number | undefined {
    const { resident, entityCount, tables } = this.plan;
    const recent = this.#recent;
    const entry = recent.get(direction);
    if (!entry) {
      const [[oldest, evicted] = []] = recent.size < tables.length ? [] : recent;
      recent.delete(oldest!);
      recent.set(direction, { table: evicted?.table ?? tables[recent.size], moved: 0 });
      return undefined;
    }
    recent.delete(direction);
    recent.set(direction, entry);
    const { operator, rowBytes } = resident;
    const count = Math.min(entityCount - entry.moved, Math.max(BLOCK, Math.ceil(entityCount / CACHE_STEPS)));
    const [rows, out] = [entityAt(resident, entry.moved), entry.table + entry.moved * rowBytes];
    this.machine.kernels.applyOperator(operator, parametersAt(resident, direction), rows, count, rowBytes, out, 0);
    entry.moved += count;
    return entry.moved === entityCount ? entry.table : undefined;
  }
}
