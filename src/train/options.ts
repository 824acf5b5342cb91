import { type MemoryOptions, memoryBytes } from "../core/budget.js";
import { OptionError } from "../core/errors.js";
import { checkInteger, checkNumber, checkPositive, type Progress, type RunOptions } from "../core/options.js";
import type { Graph } from "../graph/graph.js";
import type { Cluster } from "../jobs/run-job.js";
import { checkSettings, type Settings } from "../models/settings.js";
import type { Table } from "../vectors/table.js";

export interface TrainingProgress extends Progress {
  fraction: number;
  secondsLeft?: number;
  /** Facts seen so far, and the same in passes over the graph. */
  updates: number;
  epochs: number;
  /** The mean loss of the latest updates. */
  loss: number;
  /** The filtered MRR of the latest check, on up to 2,000 validation facts. */
  validationMrr?: number;
}

type Common = Pick<Settings, "model" | "recipe" | "dim" | "seed" | "updates" | "rate" | "negatives" | "partitions">;

/** Give at most one of `epochs`, `updates` and `time`. It is spent in full. With none, training may stop early. */
export interface TrainOptions extends RunOptions, MemoryOptions, Partial<Common> {
  /** Passes over the facts. */
  epochs?: number;
  /** Seconds. The only option that makes the result depend on the machine. */
  time?: number;
  /** Any of a model's `settings`. The other options override these, and the graph's shape decides the rest. */
  settings?: Partial<Settings>;
  /** Facts to steer by, in place of the graph's own `valid`. They are not trained on. */
  valid?: Graph;
  /** With `false`, `owl:sameAs` is a relation like any other. By default it merges the entities that it joins. */
  sameAs?: boolean;
  /** Vectors for entities to start from, such as accumulated ones. They may have any dimension. */
  startFrom?: Table;
  /** Saves the model here. While it trains, a checkpoint lies beside it. */
  output?: string;
  /** Seconds between checkpoints. The default is 60. With partitions, every round is one. */
  checkpointEvery?: number;
  /** Refuses to start afresh where the checkpoint is of other data or settings. */
  resume?: boolean;
  cluster?: Cluster;
  /** Ends training early with the best model so far, where `signal` would reject. */
  stop?: AbortSignal;
  onProgress?(progress: TrainingProgress): void;
  /** Told what a person would want to know, such as that a run resumes. */
  onNotice?(message: string): void;
}

/** What the caller asked for, without what cannot change the result. */
export interface Request extends Partial<Settings> {
  epochs?: number;
  time?: number;
}

/** About four months. The count of updates in a budget must stay a safe integer. */
const MOST_SECONDS = 1e7;

const defined = (values: object) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));

/** Standard output is `-`, and nothing can lie beside it. */
export const isPath = (output?: string): output is string => output !== undefined && output !== "-";

export function requestOf(options: Omit<TrainOptions, "cluster" | "valid">): Request {
  const { model, recipe, dim, seed, rate, negatives, partitions, epochs, updates, time } = options;
  const budget = defined({ epochs, updates, time });
  if (Object.keys(budget).length > 1) {
    throw new OptionError(`Give one budget, not ${Object.keys(budget).join(" and ")}.`);
  }
  memoryBytes(options);
  checkInteger("epochs", epochs, 1, 1e9);
  checkPositive("time", time);
  checkNumber("time", time, 0, MOST_SECONDS);
  checkPositive("checkpointEvery", options.checkpointEvery);
  if ((options.resume || options.checkpointEvery) && !isPath(options.output)) {
    throw new OptionError("Checkpoints lie beside the output, so resume and checkpointEvery need one that is a file.");
  }

  const base: Partial<Settings> = defined(options.settings ?? {});
  for (const [name, value] of Object.entries({ model, recipe })) {
    const other = base[name as "model" | "recipe"];
    if (value && other && value !== other) {
      throw new OptionError(`The settings are for the ${name} ${other}, not ${value}. Leave out one of the two.`);
    }
  }
  const oldBudget = Object.keys(budget).length > 0 && { updates: undefined, schedule: undefined, stopEarly: undefined };
  const request: Request = defined({
    ...base,
    ...oldBudget,
    ...defined({ model, recipe, dim, seed, rate, negatives, partitions }),
    ...budget,
  });
  const { epochs: _epochs, time: _time, ...settings } = request;
  checkSettings(settings);
  if (request.recipe === "paper" && negatives !== undefined && negatives !== 1) {
    throw new OptionError(
      "The paper recipe has one negative for each fact. Leave out negatives, or use the fast recipe.",
    );
  }
  return request;
}
