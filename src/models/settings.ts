import type { ModelName } from "./architectures.js";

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
  /** Validation runs after every so many of the schedule's stages. */
  checkEvery: number;
  /** The entities' learning rate at the start. The `paper` recipe uses it for every weight, throughout. */
  rate: number;
  /** The length of the random part of a vector at the start, and of a relation's. */
  entitySpread: number;
  relationSpread: number;
  /** How much of the operator that changes nothing a relation starts with. */
  relationIdentity: number;

  // The rest belong to the `fast` recipe.
  relationRate: number;
  /** Adagrad's sum of squared gradient lengths at the start. It keeps a faint first gradient from taking a full step. */
  damping: number;
  /** The most facts in a batch. A batch has one relation. */
  batch: number;
  /** How many batches are computed against the same weights before one step. */
  round: number;
  /** The candidates for each query: the batch's other answers, and entities drawn uniformly. */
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
