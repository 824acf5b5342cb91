// The one training loop, for every model and recipe.
import { DivergenceError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import type { Facts } from "../graph/graph.js";
import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import type { Settings } from "../models/settings.js";
import {
  areFinite,
  planWeights,
  putWeights,
  type Resident,
  type Shape,
  takeWeights,
  type Weights,
} from "../models/weights.js";
import { OPERATIONS_A_SECOND, updateCost } from "./cost.js";
import { FastRecipe } from "./fast.js";
import { initializeWeights } from "./initialize.js";
import { PaperRecipe } from "./paper.js";
import type { Cursor, Recipe, Stretch } from "./recipe.js";
import { Pace } from "./schedule.js";

/** Work is handed out in slices this long, so that progress shows and signals arrive. */
const SLICE_SECONDS = 0.05;
/** Less work than this is over before a worker has started. */
const WORKER_COST = 0.15 * OPERATIONS_A_SECOND;
/** No sound run has a mean loss near this: chance is under 25 for any graph. */
const DIVERGED_LOSS = 1000;
/** Past this, each step replaces a vector. Where vectors are scaled back to length 1, the loss would not show it. */
const DIVERGENT_RATE = 1000;

/** How many threads a run can keep busy. */
export function trainingThreads(platform: Platform, settings: Settings, options: { threads?: number }): number {
  const useful = settings.recipe === "paper" ? 1 : settings.round;
  return countThreads(platform, options, Math.min(useful, (settings.updates * updateCost(settings)) / WORKER_COST));
}

/** Updates a second. Too low a guess costs nothing, while too high a one would overrun a short time budget. */
export const expectedPace = (settings: Settings): number => (0.25 * OPERATIONS_A_SECOND) / updateCost(settings);

/** A job's memory before it exists, so that callers can lay out more in it. */
export class TrainerPlan {
  readonly resident: Resident;
  readonly recipe: Recipe;

  constructor(
    shape: Shape,
    readonly settings: Settings,
    mostFacts: number,
    readonly threads: number,
    readonly layout = new Layout("Training this graph", "Use a smaller --dim, or more --partitions."),
  ) {
    this.resident = planWeights(this.layout, shape);
    this.recipe =
      settings.recipe === "paper"
        ? new PaperRecipe(this.layout, this.resident, settings, mostFacts)
        : new FastRecipe(this.layout, this.resident, settings, mostFacts, threads);
  }
}

/** Weights in memory, and a team that moves them. */
export class Trainer {
  readonly pace: Pace;
  /** The mean loss of the latest slice. */
  loss = 0;

  constructor(
    readonly plan: TrainerPlan,
    readonly team: Team,
  ) {
    const { rate } = plan.settings;
    if (rate > DIVERGENT_RATE) {
      throw new DivergenceError(`Training diverges at rate ${rate}, so there is no model. Use a lower --rate.`);
    }
    this.pace = new Pace(expectedPace(plan.settings));
  }

  /** Each `part` of a graph gets entities of its own, and the same relations. */
  initialize(part = 0): void {
    initializeWeights(this.team.machine, this.plan.resident, this.plan.settings, part);
    this.plan.recipe.initialize(this.team.machine);
  }

  /** The optimizer's state, as a view. */
  get state(): Float32Array {
    return this.plan.recipe.state(this.team.machine);
  }

  put(weights: Weights): void {
    putWeights(this.team.machine, this.plan.resident, weights);
  }

  /** Throws if the weights have diverged. */
  check(): void {
    if (!areFinite(this.team.machine, this.plan.resident)) throw this.#diverged();
  }

  /** A copy of the weights, in `into` if that is given. */
  take(into?: Weights): Weights {
    this.check();
    return takeWeights(this.team.machine, this.plan.resident, into);
  }

  load(facts: Facts): void {
    this.plan.recipe.load(this.team.machine, facts);
  }

  /** Runs one slice of a stretch, and returns how far it came. */
  async slice(stretch: Stretch): Promise<Cursor> {
    const start = performance.now();
    const from = stretch.cursor.updates;
    const until = Math.min(stretch.until, from + Math.ceil(SLICE_SECONDS * this.pace.updatesASecond));
    const { cursor, loss } = await this.plan.recipe.advance(this.team, { ...stretch, until });
    this.pace.add(cursor.updates - from, (performance.now() - start) / 1000);
    this.loss = loss / (cursor.updates - from);
    if (!(this.loss < DIVERGED_LOSS)) throw this.#diverged();
    return cursor;
  }

  #diverged(): DivergenceError {
    return new DivergenceError(
      `Training diverged at rate ${this.plan.settings.rate}, so there is no model. Use a lower --rate.`,
    );
  }
}
