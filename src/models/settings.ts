import { OptionError } from "../core/errors.js";
import { checkChoice, checkInteger, checkNumber, checkPositive, checkSeed } from "../core/options.js";
import { MODEL_NAMES, type ModelName } from "./architectures.js";
import { isComplex, MOST_DIM } from "./weights.js";

export const MOST_PARTITIONS = 512;

export const RECIPE_NAMES = ["fast", "paper"] as const;
export type RecipeName = (typeof RECIPE_NAMES)[number];

/** All that decides a model's bytes, besides its facts. A model records its own. */
export interface Settings {
  model: ModelName;
  recipe: RecipeName;
  /** Floats in an entity's vector. */
  dim: number;
  seed: number;
  /** How many facts training sees, repeats counted. */
  updates: number;
  /** Whether training ends once validation stops improving. */
  stopEarly: boolean;
  /** The entities' learning rate at the start. The `paper` recipe uses it for every weight, throughout. */
  rate: number;
  /** The length of the random part of a vector at the start, and of a relation's. */
  entitySpread: number;
  relationSpread: number;
  /** How much of the operator that changes nothing a relation starts with. */
  relationIdentity: number;
  /** How many parts the entities are split into, of which two are in memory at a time. Absent where it is one. */
  partitions?: number;

  // The rest belong to the `fast` recipe.
  relationRate: number;
  /** Adagrad's sum of squared gradient lengths at the start. It keeps a faint first gradient from taking a full step. */
  damping: number;
  /** The most facts in a batch. */
  batch: number;
  /** How many batches are computed against the same weights before one step. */
  round: number;
  /** The candidates for each query: the batch's other answers, and entities drawn from the whole graph. */
  negatives: number;
  /** How many negatives the backward pass visits for each query. */
  samples: number;
  /** What scores are multiplied by in the softmax. */
  sharpness: number;
  dropout: number;
  /** The weight of the N3 penalty. */
  penalty: number;

  /** The schedule that ran, where the clock or an interruption decided it. */
  schedule?: RanSchedule;
}

export interface RanSchedule {
  /** The count of updates at which each stage ended. */
  ends: number[];
  /** Where training was interrupted. */
  stoppedAt?: number;
}

// prettier-ignore
const NAMES: Record<keyof Settings, true> = {
  model: true, recipe: true, dim: true, seed: true, updates: true, stopEarly: true, rate: true, entitySpread: true,
  relationSpread: true, relationIdentity: true, relationRate: true, damping: true, batch: true, round: true,
  negatives: true, samples: true, sharpness: true, dropout: true, penalty: true, schedule: true, partitions: true,
};

/** Refuses any setting that is out of range. Those that are left out pass. */
export function checkSettings(settings: Partial<Settings>): void {
  const stray = Object.keys(settings).find((name) => !Object.hasOwn(NAMES, name));
  if (stray) throw new OptionError(`There is no setting "${stray}". There are: ${Object.keys(NAMES).join(", ")}.`);
  checkChoice("model", settings.model, MODEL_NAMES);
  checkChoice("recipe", settings.recipe, RECIPE_NAMES);
  checkInteger("dim", settings.dim, 1, MOST_DIM);
  checkInteger("partitions", settings.partitions, 1, MOST_PARTITIONS);
  checkSeed(settings.seed);
  checkInteger("updates", settings.updates, 1);
  checkInteger("negatives", settings.negatives, 1, 65536);
  checkInteger("batch", settings.batch, 1, 4096);
  checkInteger("round", settings.round, 1, 4096);
  checkInteger("samples", settings.samples, 1, 1024);
  checkNumber("dropout", settings.dropout, 0, 0.9);
  for (const name of ["rate", "relationRate", "sharpness", "entitySpread", "damping"] as const)
    checkPositive(name, settings[name]);
  for (const name of ["relationSpread", "relationIdentity", "penalty"] as const) checkNumber(name, settings[name], 0);
  const { model, dim, schedule } = settings;
  if (model && dim && isComplex(model) && dim % 2) {
    throw new OptionError(`dim must be even for ${model}, whose complex numbers take two floats each, not ${dim}.`);
  }
  if (schedule === undefined) return;
  if (!Array.isArray(schedule?.ends)) throw new OptionError("schedule must have a list of ends.");
  schedule.ends.forEach((end, stage) => checkInteger("each end of the schedule", end, schedule.ends[stage - 1] ?? 0));
  checkInteger("stoppedAt", schedule.stoppedAt, 1);
}
