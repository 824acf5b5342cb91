import { checkChoice, checkInteger, checkNumber, checkSeed } from "../../core/options.js";
import type { Graph } from "../../graph/graph.js";
import type { JobOptions } from "../job.js";

export const MAPS = ["linear", "mlp", "cnn"] as const;
export type MapName = (typeof MAPS)[number];

export interface RefineOptions extends JobOptions {
  /** The default is `linear`. */
  with?: MapName;
  /** Facts that count as links, beside those of the vectors' anchor dictionary. */
  graph?: Graph;
  /** The most batches of 128 pairs to learn from. The default is 400. */
  steps?: number;
  /** Adam's rate at the start. */
  rate?: number;
  seed?: number;
}

export function checkRefinement(options: Omit<RefineOptions, "graph">): void {
  checkChoice("with", options.with, MAPS);
  checkInteger("steps", options.steps, 1, 1_000_000);
  checkNumber("rate", options.rate, 1e-9, 1);
  checkSeed(options.seed);
}
