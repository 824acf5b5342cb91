// The main pass: follows the schedule, validates, keeps the best weights, and knows when to stop.
import type { RanSchedule, Settings } from "../models/settings.js";
import type { Weights } from "../models/weights.js";
import { OPERATIONS_A_SECOND } from "./cost.js";
import type { Cursor } from "./recipe.js";
import { evenEnds, STAGES, stretchOf } from "./schedule.js";
import type { Trainer } from "./trainer.js";
import type { Validation } from "./validation.js";

/**
 * Training stops early once this many checks in a row are this far below the best. A level stretch is no reason to
 * stop: the last gains come only as the rate nears zero.
 */
const PATIENCE = 4;
const DECLINE = 0.01;

/** All of a run's progress besides the weights and the optimizer's state. */
export interface RunState {
  stage: number;
  cursor: Cursor;
  /** The ends of the stages that have been planned. */
  ends: number[];
  seconds: number;
  mrr?: number;
  bestMrr?: number;
  declines: number;
}

export interface Budget {
  /** Seconds, where the clock plans the stages. */
  time?: number;
  /** Updates that are kept back for after this pass. */
  reserved: number;
}

export class Run {
  readonly #state: RunState;
  readonly #start: number;
  #checkSeconds: number;
  #stoppedAt?: number;
  /** Whether the caller stopped it. A stop that the schedule repeats is the run's own end. */
  wasStopped = false;
  /** The weights of the best check so far. */
  best?: Weights;

  /** `start` is when the caller's clock began. `earlier` continues a run. */
  constructor(
    private readonly trainer: Trainer,
    private readonly validation: Validation | undefined,
    private readonly settings: Settings,
    private readonly budget: Budget,
    start: number,
    earlier?: RunState,
  ) {
    const ends = budget.time ? [] : [...(settings.schedule?.ends ?? evenEnds(settings.updates - budget.reserved))];
    this.#state = earlier ?? { stage: 0, cursor: { batches: 0, updates: 0 }, ends, seconds: 0, declines: 0 };
    this.#start = start - 1000 * this.#state.seconds;
    this.#checkSeconds = (validation?.cost ?? 0) / OPERATIONS_A_SECOND / trainer.team.threads;
  }

  get state(): RunState {
    return { ...this.#state, seconds: (performance.now() - this.#start) / 1000 };
  }

  /** What repeats this run, where the settings alone would not. */
  get schedule(): RanSchedule | undefined {
    const isGiven = this.budget.time || this.settings.schedule || this.#stoppedAt;
    return isGiven ? { ends: this.#state.ends, stoppedAt: this.#stoppedAt } : undefined;
  }

  get secondsLeft(): number {
    const { time } = this.budget;
    const { cursor, seconds } = this.state;
    if (time) return Math.max(0, time - seconds);
    return (this.#state.ends.at(-1)! - cursor.updates) / this.trainer.pace.updatesASecond + this.#reservedSeconds();
  }

  /** Runs to the end. `onSlice` is called wherever the run could be saved, and returns whether to stop there. */
  async complete(onSlice: () => Promise<boolean>): Promise<Weights> {
    const state = this.#state;
    const stopAt = this.settings.schedule?.stoppedAt ?? Infinity;
    while (state.stage < STAGES && !(this.settings.stopEarly && state.declines >= PATIENCE)) {
      state.ends[state.stage] ??= this.#planEnd();
      while (state.cursor.updates < state.ends[state.stage]) {
        const stretch = stretchOf(state.ends, state.stage, state.cursor);
        state.cursor = await this.trainer.slice({ ...stretch, until: Math.min(stretch.until, stopAt) });
        const isOver = state.cursor.updates >= stopAt;
        this.wasStopped = !isOver && (await onSlice());
        if (isOver || this.wasStopped) {
          this.#stoppedAt = state.cursor.updates;
          await this.#check();
          return this.best ?? this.trainer.take();
        }
      }
      state.stage++;
      if (state.stage % (this.validation?.every ?? STAGES) === 0) await this.#check();
    }
    return this.best ?? this.trainer.take();
  }

  /** What the checks to come and the last pass will take. */
  #reservedSeconds(): number {
    const checks = Math.ceil((STAGES - this.#state.stage) / (this.validation?.every ?? STAGES));
    return checks * this.#checkSeconds + this.budget.reserved / this.trainer.pace.updatesASecond;
  }

  /** Gives the stage an equal share of the time that is left. However little that is, one round runs. */
  #planEnd(): number {
    const { stage, cursor } = this.#state;
    const seconds = this.budget.time ? (this.secondsLeft - this.#reservedSeconds()) / (STAGES - stage) : 0;
    const updates = Math.round(seconds * this.trainer.pace.updatesASecond);
    // A repeat knows the last end from the start, and would fit part of a batch into the round before.
    const least = stage === STAGES - 1 ? this.settings.batch : 0;
    return Math.max(1, cursor.updates + (updates < least ? 0 : updates));
  }

  async #check(): Promise<void> {
    if (!this.validation) return;
    const start = performance.now();
    const state = this.#state;
    const mrr = (state.mrr = await this.validation.mrr(this.trainer.team));
    if (this.validation.steers) {
      const best = state.bestMrr ?? 0;
      state.declines = mrr < best - DECLINE ? state.declines + 1 : 0;
      if (mrr >= best) [state.bestMrr, this.best] = [mrr, this.trainer.take(this.best)];
    }
    this.#checkSeconds = (performance.now() - start) / 1000;
  }
}
