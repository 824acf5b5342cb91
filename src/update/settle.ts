// A short training run on a model that has grown.
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { Answers } from "../graph/answers.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { Layout } from "../kernels/layout.js";
import { Team } from "../kernels/team.js";
import type { Settings } from "../models/settings.js";
import type { Shape, Weights } from "../models/weights.js";
import { chooseSettings } from "../train/defaults.js";
import { passOf } from "../train/schedule.js";
import { Trainer, TrainerPlan, trainingThreads } from "../train/trainer.js";
import { placeEntities } from "./place.js";

/** How many facts each row has been shown. The more, the less it moves, and Infinity holds it still. */
export interface History {
  entities: Float32Array;
  relations: Float32Array;
}

/** The history of an entity that was just placed: enough that its first step does not undo that. */
export const NEWCOMER_HISTORY = 10;
/** The share of the model's own rates at which the run begins. They fall to nothing. */
const FIRST_RATE = 0.5;
/** Rows that are measured for the usual length of a vector. */
const MEASURED_ROWS = 256;

/** The `paper` recipe cannot hold some rows stiller than others, so its models grow by the `fast` one. */
export function settlingSettings(settings: Settings, shape: Shape, factCount: number): Settings {
  const { model, dim, seed } = settings;
  return settings.recipe === "fast" ? settings : chooseSettings({ ...shape, factCount }, { model, dim, seed }, 1);
}

function usualLength(rows: Float32Array, dim: number): number {
  const count = rows.length / dim;
  const measured = Math.min(count, MEASURED_ROWS);
  let total = 0;
  for (let at = 0; at < measured; at++) {
    const first = dim * Math.floor((at * count) / measured);
    total += Math.sqrt(rows.subarray(first, first + dim).reduce((sum, value) => sum + value * value, 0));
  }
  return total / measured;
}

/** Copies every old relation, and the old entities that `isKept` marks. */
function copyKept(old: Weights, isKept: Uint8Array, dim: number, into: Weights): void {
  into.parameters.set(old.parameters);
  for (let id = 0; id * dim < old.entities.length; id++) {
    if (isKept[id]) into.entities.set(old.entities.subarray(id * dim, (id + 1) * dim), id * dim);
  }
}

/** Copies the rows that the history holds still. */
export function copyStill(old: Weights, history: History, { dim, relationCount }: Shape, into: Weights): void {
  const copy = (table: keyof Weights, showings: Float32Array, length: number) =>
    showings.forEach((shown, id) => {
      if (shown === Infinity) into[table].set(old[table].subarray(id * length, (id + 1) * length), id * length);
    });
  copy("entities", history.entities, dim);
  copy("parameters", history.relations, into.parameters.length / relationCount);
}

/** A trainer whose first rows are an old model's. Call its methods in their order, and `stop` when done. */
export class Settler {
  private constructor(
    private readonly plan: TrainerPlan,
    private readonly trainer: Trainer,
    private readonly regions: { scratch: number; boosts: number },
  ) {}

  /** `settings.updates` is the work to plan threads for, and `mostFacts` the longest epoch. */
  static async start(platform: Platform, shape: Shape, settings: Settings, mostFacts: number, options: RunOptions) {
    const layout = new Layout("Updating this model", "Train it again with all the facts, which works in partitions.");
    const threads = trainingThreads(platform, settings, options);
    const plan = new TrainerPlan(shape, settings, mostFacts, threads, layout);
    const { resident } = plan;
    const regions = { scratch: layout.bytes(2 * resident.rowBytes), boosts: layout.words(shape.entityCount) };
    return new Settler(plan, new Trainer(plan, await Team.start(platform, layout, threads, options)), regions);
  }

  /** Takes over the old weights, but for the entities that `isKept` leaves out: those start from their `facts`. */
  begin(old: Weights, isKept: Uint8Array, facts: Facts): void {
    const { trainer } = this;
    const { resident } = this.plan;
    trainer.initialize();
    const weights = trainer.take();
    copyKept(old, isKept, resident.dim, weights);
    trainer.put(weights);
    const neighbors = Answers.of(
      [facts],
      resident.entityCount,
      isKept.map((mark) => 1 - mark),
    );
    const length = usualLength(old.entities, resident.dim);
    placeEntities(trainer.team.machine, resident, neighbors, isKept.slice(), this.regions.scratch, length);
  }

  /**
   * Adagrad divides a step by the root of the row's squared gradients so far, and a stored model does not keep those.
   * A pass over `sample` at no rate shows how much a fact adds to them, and the history how many facts did.
   */
  async brake(sample: Facts, history: History): Promise<void> {
    const { state } = this.trainer;
    const { entityCount } = this.plan.resident;
    const initial = state.slice();
    await this.#pass(0, sample, 0, 0);
    const [entity, relation] = [
      [0, entityCount],
      [entityCount, state.length],
    ].map(([first, end]) => {
      let sum = 0;
      for (let at = first; at < end; at++) sum += state[at] - initial[at];
      return sum / (2 * countFacts(sample));
    });
    initial.forEach((start, at) => {
      const facts = at < entityCount ? history.entities[at] : history.relations[(at - entityCount) >> 1];
      state[at] = facts === Infinity ? facts : start + facts * (at < entityCount ? entity : relation);
    });
  }

  /** Gives each entity's boost. See train/boosts.ts. */
  boost(factors: Float32Array): void {
    this.trainer.team.machine.floats(this.regions.boosts, factors.length).set(factors);
    this.plan.resident.boosts = this.regions.boosts;
  }

  async run(epochs: number, factsOf: (epoch: number) => Facts): Promise<Weights> {
    const rateAt = (done: number) => FIRST_RATE * (1 - done / epochs);
    for (let epoch = 0; epoch < epochs; epoch++)
      await this.#pass(1 + epoch, factsOf(epoch), rateAt(epoch), rateAt(epoch + 1));
    return this.trainer.take();
  }

  [Symbol.dispose](): void {
    this.trainer.team.stop();
  }

  /** Shows each fact once, while the rate goes between two shares of the settings'. */
  async #pass(pass: number, facts: Facts, from: number, to: number): Promise<void> {
    const stretch = passOf(pass, countFacts(facts), from, to);
    this.trainer.load(facts);
    for (let { cursor } = stretch; cursor.updates < stretch.until;) {
      cursor = await this.trainer.slice({ ...stretch, cursor });
    }
  }
}
