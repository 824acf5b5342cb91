// The default recipe: sampled softmax and Adagrad, in rounds.
//
// The batches of a round are computed against the same weights, each into a slot of its own, by whichever thread is
// free. Each thread then sums the gradients of the rows that it owns, in slot order, and steps. So no bit of the result
// depends on the number of threads.
import { Random } from "../core/random.js";
import type { Facts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";
import { padded } from "../kernels/abi/blocks.js";
import { EMPTY_SLOT } from "../kernels/abi/training.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Team } from "../kernels/team.js";
import type { Task, Thread } from "../kernels/thread.js";
import type { Settings } from "../models/settings.js";
import type { Resident } from "../models/weights.js";
import { computeGradients, planBatchScratch } from "./batch-gradients.js";
import { fillBatchTable, planBatchTable } from "./batch-table.js";
import { type Advance, rateAt, type Recipe, type Stretch } from "./recipe.js";
import { batchRows, Sampler } from "./sampler.js";

/** A thread owns entities in runs of 2⁴, whose accumulators fill a cache line. */
const ENTITY_GRAIN = 4;

function planFast(layout: Layout, resident: Resident, settings: Settings, mostFacts: number, threads: number) {
  const { entityCount, relationCount, rowBytes, parameterBytes } = resident;
  const slots = settings.round * batchRows(settings);
  return {
    resident,
    settings,
    table: planBatchTable(layout, resident, settings.batch, mostFacts),
    /** The entities' come first, and then the directions'. */
    accumulators: layout.words(entityCount + 2 * relationCount),
    firsts: layout.words(entityCount + 2 * relationCount),
    ids: layout.words(slots),
    gradients: layout.bytes(slots * rowBytes),
    directions: layout.words(2 * settings.round),
    parameterGradients: layout.bytes(2 * settings.round * parameterBytes),
    threads: Array.from({ length: threads }, () => ({
      links: layout.words(slots),
      scratch: planBatchScratch(layout, resident, settings),
    })),
  };
}

type FastPlan = ReturnType<typeof planFast>;

/** Returns a function that computes a batch into a slot, and returns its loss. */
function slotFiller({ machine, index }: Thread, plan: FastPlan, sampler: Sampler, pass: number) {
  const { resident, settings } = plan;
  const { scratch } = plan.threads[index];
  const rows = batchRows(settings);
  const weights = scratch.weights.map((offset) => machine.floats(offset, rows));
  const directions = machine.words(plan.directions, 2 * settings.round);
  return (slot: number, batch: number, size: number): number => {
    const ids = machine.words(plan.ids + 4 * slot * rows, rows);
    if (size === 0) {
      ids.fill(EMPTY_SLOT);
      directions.fill(EMPTY_SLOT, 2 * slot, 2 * slot + 2);
      return 0;
    }
    const random = new Random(settings.seed, pass, batch, -1);
    const { relation, uniform } = sampler.draw(batch, size, random, ids, weights);
    const used = 2 * size + uniform;
    ids.fill(ids[0], used, padded(used));
    const gradients = plan.gradients + slot * rows * resident.rowBytes;
    const parameterGradients = plan.parameterGradients + 2 * slot * resident.parameterBytes;
    const drawn = { relation, size, uniform, ids: ids.byteOffset, gradients, parameterGradients };
    const loss = computeGradients(machine, resident, settings, scratch, drawn, random);
    ids.fill(EMPTY_SLOT, used);
    directions[2 * slot] = directionOf(relation, Side.tail);
    directions[2 * slot + 1] = directionOf(relation, Side.head);
    return loss;
  };
}

/** A rate is the length of a first step, whatever the dimension. */
function step({ machine, index, count }: Thread, plan: FastPlan, slots: number, share: number): void {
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
    slots * batchRows(settings),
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
    2 * slots,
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
    const slots = Math.min(plan.settings.round, plan.table.batchCount);
    const sizes = new Uint32Array(slots);
    const largestFirst = Array.from(sizes.keys());
    let { batches, updates } = stretch.cursor;
    let loss = 0;
    for (; updates < stretch.until; batches += slots) {
      const share = rateAt(stretch, updates);
      for (let slot = 0; slot < slots; slot++) {
        sizes[slot] = Math.min(sampler.sizeOf(batches + slot), stretch.limit - updates);
        updates += sizes[slot];
      }
      // Small batches go last, so that threads finish together.
      largestFirst.sort((a, b) => sizes[b] - sizes[a] || a - b);
      for (let claim = thread.claim(); claim < slots; claim = thread.claim()) {
        const slot = largestFirst[claim];
        loss += fill(slot, batches + slot, sizes[slot]);
      }
      thread.barrier();
      step(thread, plan, slots, share);
      thread.barrier();
    }
    return { cursor: { batches, updates }, loss: loss / 2 };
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
