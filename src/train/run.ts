// The schedule of a run: it plans the stages, validates, knows when to stop, and ends with the last pass.
import type { TrainingSummary } from "../models/model.js";
import type { Settings } from "../models/settings.js";
import { OPERATIONS_A_SECOND } from "./cost.js";
import type { TrainingProgress } from "./options.js";
import type { Cursor, Stretch } from "./recipe.js";
import { evenEnds, lastPassOf, STAGES, stretchOf } from "./schedule.js";
import type { Checks } from "./validation.js";

/**
 * Training stops early once this many checks in a row are this far below the best. A level stretch is no reason to
 * stop: the last gains come only as the rate nears zero.
 */
const PATIENCE = 4;
const DECLINE = 0.01;
/** At most this share of a time budget is kept back at first, for checks and the last pass. */
const FIRST_RESERVE = 0.25;

/** What is fixed before a run starts. It is plain data. */
export interface Course {
  settings: Settings;
  factCount: number;
  /** The budget of seconds, and those of them that are for the stages. */
  time?: { total: number; stages: number };
  /** Updates that are kept back for the last pass. */
  reserved: number;
  checks?: Checks;
}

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
  /** The updates at the latest check, and how long that took. */
  checkedAt?: number;
  checkSeconds?: number;
  stoppedAt?: number;
  /** Whether the caller stopped it. A stop that the schedule repeats is the run's own end. */
  wasStopped?: boolean;
  /** Set once the stages are over. */
  lastPass?: Cursor;
}

export function firstState({ settings, time, reserved }: Course): RunState {
  const ends = time ? [] : [...(settings.schedule?.ends ?? evenEnds(settings.updates - reserved))];
  return { stage: 0, cursor: { batches: 0, updates: 0 }, ends, seconds: 0, declines: 0 };
}

/** The weights that a run trains, whether they lie in memory or in partitions. */
export interface Learner {
  readonly updatesASecond: number;
  readonly threads: number;
  /** The fewest updates that it takes at a time, next. */
  readonly grain: number;
  /** The validation MRR of the weights as they are. */
  mrr(): Promise<number>;
  /** Remembers the weights as the best so far. */
  keep(): void;
  /** Goes back to the best weights, if any were kept, and calibrates on them. */
  conclude(): Promise<void>;
}

/** Ask it for the `next` stretch, train on that, and `record` how far that came, until there is none. */
export class Run {
  readonly #state: RunState;
  readonly #start: number;

  /** `start` is when the caller's clock began. `earlier` continues a run. */
  constructor(
    private readonly learner: Learner,
    private readonly course: Course,
    start: number,
    earlier?: RunState,
  ) {
    this.#state = earlier ?? firstState(course);
    this.#start = start - 1000 * this.#state.seconds;
  }

  get state(): RunState {
    return { ...this.#state, seconds: (performance.now() - this.#start) / 1000 };
  }

  /** The settings that repeat this run. */
  get settings(): Settings {
    const { settings, time } = this.course;
    const { ends, stoppedAt } = this.#state;
    return { ...settings, schedule: time || settings.schedule || stoppedAt ? { ends, stoppedAt } : undefined };
  }

  get summary(): TrainingSummary {
    const { cursor, lastPass, seconds, mrr, bestMrr, wasStopped = false } = this.state;
    const updates = cursor.updates + (lastPass?.updates ?? 0);
    return { seconds, updates, validationMrr: bestMrr ?? mrr, stopped: wasStopped };
  }

  /** `more` counts updates that are not recorded yet. */
  progress(loss: number, more = 0): TrainingProgress {
    const { time, reserved, factCount } = this.course;
    const { ends, lastPass, seconds, mrr } = this.state;
    const updates = this.summary.updates + more;
    return {
      stage: !lastPass ? "training" : lastPass.updates < reserved ? "last pass" : "done",
      fraction: Math.min(1, time ? seconds / time.total : updates / (ends.at(-1)! + reserved)),
      secondsLeft: this.#secondsLeft(),
      updates,
      epochs: updates / factCount,
      loss,
      validationMrr: mrr,
    };
  }

  async next(): Promise<Stretch | undefined> {
    const state = this.#state;
    if (!state.lastPass) {
      const stretch = await this.#nextOfStages();
      if (stretch) return stretch;
      // Lent facts say how unseen ones score only until the last pass has learnt them.
      await this.learner.conclude();
      state.lastPass = { batches: 0, updates: 0 };
    }
    const { reserved } = this.course;
    return state.lastPass.updates < reserved ? lastPassOf(reserved, state.lastPass) : undefined;
  }

  record(cursor: Cursor): void {
    this.#state[this.#state.lastPass ? "lastPass" : "cursor"] = cursor;
  }

  /** Ends the stages where they are. */
  stop(): void {
    const state = this.#state;
    const { updates } = state.cursor;
    if (updates > 0 && !state.lastPass && updates < this.#stopAt) state.wasStopped = true;
  }

  get #stopAt(): number {
    return this.course.settings.schedule?.stoppedAt ?? Infinity;
  }

  async #nextOfStages(): Promise<Stretch | undefined> {
    const state = this.#state;
    const { ends, cursor } = state;
    if (state.wasStopped || cursor.updates >= this.#stopAt) {
      state.stoppedAt = cursor.updates;
      await this.#check();
      return undefined;
    }
    while (state.stage < STAGES && !(this.course.settings.stopEarly && state.declines >= PATIENCE)) {
      ends[state.stage] ??= this.#planEnd();
      if (cursor.updates < ends[state.stage]) {
        let last = state.stage;
        while (last < STAGES - 1 && ends[last] < cursor.updates + this.learner.grain) ends[++last] ??= this.#planEnd();
        const stretch = stretchOf(ends, state.stage, last, cursor);
        return { ...stretch, until: Math.min(stretch.until, this.#stopAt) };
      }
      state.stage++;
      if (state.stage % (this.course.checks?.every ?? STAGES) === 0) await this.#check();
    }
    return undefined;
  }

  #secondsLeft(): number {
    const { time } = this.course;
    const { ends, cursor, seconds } = this.state;
    if (time) return Math.max(0, time.stages - seconds);
    return (ends.at(-1)! - cursor.updates) / this.learner.updatesASecond + this.#reservedSeconds();
  }

  /** What the checks to come and the last pass will take. */
  #reservedSeconds(): number {
    const { checks, reserved } = this.course;
    const { stage, checkSeconds } = this.#state;
    const { threads, updatesASecond } = this.learner;
    const each = checkSeconds ?? (checks?.cost ?? 0) / OPERATIONS_A_SECOND / threads;
    return Math.ceil((STAGES - stage) / (checks?.every ?? STAGES)) * each + reserved / updatesASecond;
  }

  /** Gives the first unplanned stage an equal share of the time that is left. However little that is, one round runs. */
  #planEnd(): number {
    const { ends, cursor } = this.#state;
    const from = Math.max(cursor.updates, ends.at(-1) ?? 0);
    const { time } = this.course;
    // The first estimates include the start of workers. Trusted, they could leave every stage empty and end the run.
    const mostReserved = (time?.stages ?? 0) * (FIRST_RESERVE + ends.length / STAGES);
    const seconds = time ? this.#secondsLeft() - Math.min(this.#reservedSeconds(), mostReserved) : 0;
    const left = seconds * this.learner.updatesASecond - (from - cursor.updates);
    const updates = Math.round(left / (STAGES - ends.length));
    // A repeat knows the last end from the start, and would fit part of a batch into the round before.
    const least = ends.length === STAGES - 1 ? this.course.settings.batch : 0;
    return Math.max(1, from + (updates < least ? 0 : updates));
  }

  async #check(): Promise<void> {
    const { checks } = this.course;
    const state = this.#state;
    if (!checks || state.checkedAt === state.cursor.updates) return;
    const start = performance.now();
    const mrr = (state.mrr = await this.learner.mrr());
    if (checks.steers) {
      const best = state.bestMrr ?? 0;
      state.declines = mrr < best - DECLINE ? state.declines + 1 : 0;
      if (mrr >= best) {
        state.bestMrr = mrr;
        this.learner.keep();
      }
    }
    state.checkedAt = state.cursor.updates;
    state.checkSeconds = (performance.now() - start) / 1000;
  }
}
