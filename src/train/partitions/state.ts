import type { FileRef } from "../../jobs/rounds.js";
import type { TrainingSummary } from "../../models/model.js";
import type { Shape } from "../../models/weights.js";
import type { TrainingProgress } from "../options.js";
import type { Stretch } from "../recipe.js";
import type { Course, RunState } from "../run.js";
import type { RoundFacts } from "./buckets.js";
import type { Spread } from "./spread.js";

/** One bucket's turn in the trainer. */
export interface Visit {
  bucket: number;
  stretch: Stretch;
}

/** All that a training job on disk knows between two rounds. */
export interface State {
  shape: Shape;
  course: Course;
  partitions: number;

  /** The labels and facts, as the model will have them, and what validation and calibration read. */
  data: FileRef;
  rounds: RoundFacts[];
  /** Its buckets are those of the first round. */
  lastPass?: RoundFacts;

  run: RunState;
  updatesASecond: number;
  /** How many rounds have been planned, and the latest. */
  turn: number;
  current?: { round: number; facts: RoundFacts; cursor: Stretch["cursor"]; visits: Visit[] };

  /** There are none before the first round. They differ only once the weights have gone back to the best. */
  weights?: Spread;
  optimizer?: Spread;
  best?: Spread;
  calibration?: FileRef;
}

export interface Report {
  progress: TrainingProgress;
  summary: TrainingSummary;
}
