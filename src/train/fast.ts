// The default recipe: sampled softmax and Adagrad, in rounds.
//
// The batches of a round are computed against the same weights, each into a slot of its own, by whichever thread is
// free. Each thread then sums the gradients of the rows that it owns, in slot order, and steps. So no bit of the result
// depends on the number of threads.
import { Random } from "../core/random.js";
import type { Facts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";
import { EMPTY_SLOT } from "../kernels/abi/training.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Team } from "../kernels/team.js";
import type { Task, Thread } from "../kernels/thread.js";
import type { Settings } from "../models/settings.js";
import type { Resident } from "../models/weights.js";
import { computeGradients, planBatchScratch, type RelationRun } from "./batch-gradients.js";
import { fillBatchTable, planBatchTable } from "./batch-table.js";
import { type Advance, type Cursor, rateAt, type Recipe, type Stretch } from "./recipe.js";
import { batchRows, mostBatchRows, Sampler } from "./sampler.js";

/** A thread owns entities in runs of 2⁴, whose accumulators fill a cache line. */
const ENTITY_GRAIN = 4;

/** A round has `round` full batches, or as many facts in up to this many times as many small ones. */
const SMALL_FOR_EACH_FULL = 8;

const roundBatches = ({ round }: Settings): number => SMALL_FOR_EACH_FULL * round;
const roundRows = (settings: Settings): number => 3 * settings.round * mostBatchRows(settings);
/** The most relations in a batch. */
const mostRuns = ({ movesCandidates, relationCount }: Resident, size: number): number =>
  movesCandidates ? 1 : Math.min(size, relationCount);

function planFast(layout: Layout, resident: Resident, settings: Settings, mostFacts: number, threads: number) {
  const { entityCount, relationCount, rowBytes, parameterBytes } = resident;
  const slots = roundRows(settings);
  const runs = Math.min(settings.round * settings.batch, roundBatches(settings) * mostRuns(resident, settings.batch));
  return {
    resident,
    settings,
    table: planBatchTable(layout, resident, settings.batch, mostFacts),
    /** The entities' come first, and then the directions'. */
    accumulators: layout.words(entityCount + 2 * relationCount),
    firsts: layout.words(entityCount + 2 * relationCount),
    ids: layout.words(slots),
    gradients: layout.bytes(slots * rowBytes),
    directions: layout.words(2 * runs),
    parameterGradients: layout.bytes(2 * runs * parameterBytes),
    threads: Array.from({ length: threads }, () => ({
      links: layout.words(slots),
      scratch: planBatchScratch(layout, resident, settings),
    })),
  };
}

type FastPlan = ReturnType<typeof planFast>;

/** A batch's place in its round. */
interface Slot {
  batch: number;
  size: number;
  firstRow: number;
  firstRun: number;
}

/** The batches of the round that starts at `cursor`. Every thread works out the same. */
function planRound({ settings, resident, table }: FastPlan, sampler: Sampler, cursor: Cursor, limit: number) {
  const slots: Slot[] = [];
  const mostFacts = Math.min(settings.round * settings.batch, limit - cursor.updates);
  const mostBatches = Math.min(roundBatches(settings), table.batchCount);
  const mostRows = roundRows(settings);
  let facts = 0;
  let rows = 0;
  let runs = 0;
  while (slots.length < mostBatches && facts < mostFacts) {
    const batch = cursor.batches + slots.length;
    const size = Math.min(sampler.sizeOf(batch), limit - cursor.updates - facts);
    const needs = batchRows(settings, size, resident.entityCount);
    if (facts + size > mostFacts || rows + needs > mostRows) break;
    slots.push({ batch, size, firstRow: rows, firstRun: runs });
    facts += size;
    rows += needs;
    runs += mostRuns(resident, size);
  }
  // Small batches go last, so that threads finish together.
  return { slots: slots.sort((a, b) => b.size - a.size), facts, rows, runs };
}

function runsOf(relations: Uint32Array, size: number): RelationRun[] {
  const runs: RelationRun[] = [];
  for (let row = 0; row < size; row++) {
    if (row > 0 && relations[row] === relations[row - 1]) runs[runs.length - 1].count++;
    else runs.push({ relation: relations[row], first: row, count: 1 });
  }
  return runs;
}

/** Returns a function that computes a batch into its slot, and returns its loss. */
function slotFiller({ machine, index: thread }: Thread, plan: FastPlan, sampler: Sampler, pass: number) {
  const { resident, settings } = plan;
  const { scratch } = plan.threads[thread];
  const weights = scratch.weights.map((offset) => machine.floats(offset, mostBatchRows(settings)));
  const relations = new Uint32Array(settings.batch);
  return ({ batch, size, firstRow, firstRun }: Slot): number => {
    const ids = machine.words(plan.ids + 4 * firstRow, batchRows(settings, size, resident.entityCount));
    const random = new Random(settings.seed, pass, batch, -1);
    const drawn = sampler.draw(batch, size, random, { ids, relations, weights });
    const runs = runsOf(relations, size);
    const used = 2 * size + drawn;
    ids.fill(ids[0], used);
    const gradients = plan.gradients + firstRow * resident.rowBytes;
    const parameterGradients = plan.parameterGradients + 2 * firstRun * resident.parameterBytes;
    const loss = computeGradients(
      machine,
      resident,
      settings,
      scratch,
      { runs, size, drawn, ids: ids.byteOffset, gradients, parameterGradients },
      random,
    );
    ids.fill(EMPTY_SLOT, used);
    const directions = machine.words(plan.directions + 8 * firstRun, 2 * mostRuns(resident, size)).fill(EMPTY_SLOT);
    runs.forEach(({ relation }, run) => {
      directions[2 * run] = directionOf(relation, Side.tail);
      directions[2 * run + 1] = directionOf(relation, Side.head);
    });
    return loss;
  };
}

/** A rate is the length of a first step, whatever the dimension. */
function step({ machine, index, count }: Thread, plan: FastPlan, runs: number, rows: number, share: number): void {
  const { resident, settings, accumulators, firsts } = plan;
  const { links } = plan.threads[index];
  const scale = share / Math.sqrt(resident.rowBytes / 4);
  const past = 4 * resident.entityCount;
  machine.kernels.adagradStep(
    resident.entities,
    accumulators,
    resident.rowBytes,
    resident.entityConstraint,
    scale * settings.rate,
    plan.ids,
    plan.gradients,
    rows,
    index,
    count,
    ENTITY_GRAIN,
    firsts,
    links,
  );
  machine.kernels.adagradStep(
    resident.parameters,
    accumulators + past,
    resident.parameterBytes,
    resident.parameterConstraint,
    scale * settings.relationRate,
    plan.directions,
    plan.parameterGradients,
    2 * runs,
    index,
    count,
    0,
    firsts + past,
    links,
  );
}

export const fastTask: Task<{ plan: FastPlan; stretch: Stretch }, Advance> = {
  name: "fast",
  run(thread, { plan, stretch }) {
    const sampler = new Sampler(thread.machine, plan.table, plan.resident, plan.settings, stretch.pass);
    const fill = slotFiller(thread, plan, sampler, stretch.pass);
    const cursor = { ...stretch.cursor };
    let loss = 0;
    while (cursor.updates < stretch.until) {
      const { slots, facts, rows, runs } = planRound(plan, sampler, cursor, stretch.limit);
      for (let claim = thread.claim(); claim < slots.length; claim = thread.claim()) loss += fill(slots[claim]);
      thread.barrier();
      step(thread, plan, runs, rows, rateAt(stretch, cursor.updates));
      thread.barrier();
      cursor.batches += slots.length;
      cursor.updates += facts;
    }
    return { cursor, loss: loss / 2 };
  },
};

export class FastRecipe implements Recipe {
  readonly #plan: FastPlan;

  constructor(layout: Layout, resident: Resident, settings: Settings, mostFacts: number, threads: number) {
    this.#plan = planFast(layout, resident, settings, mostFacts, threads);
  }

  initialize(machine: Machine): void {
    const { settings, resident } = this.#plan;
    this.state(machine).fill(settings.damping / (resident.rowBytes / 4));
  }

  state(machine: Machine): Float32Array {
    const { accumulators, resident } = this.#plan;
    return machine.floats(accumulators, resident.entityCount + 2 * resident.relationCount);
  }

  load(machine: Machine, facts: Facts): void {
    const { table, resident, settings } = this.#plan;
    fillBatchTable(machine, table, resident, facts, settings.batch, settings.seed);
  }

  async advance(team: Team, stretch: Stretch): Promise<Advance> {
    const advances = await team.run(fastTask, { plan: this.#plan, stretch });
    return { cursor: advances[0].cursor, loss: advances.reduce((sum, { loss }) => sum + loss, 0) };
  }
}
