import type { Progress, RunOptions } from "../core/options.js";
import type { Answers } from "../graph/answers.js";
import type { Queries } from "../graph/queries.js";

/** Two words for each query: how many other candidates score above its answer, and how many score the same. */
export type Standings = Uint32Array;

export interface ScanOptions extends RunOptions {
  onProgress?(progress: Progress): void;
}

/** Whatever ranks candidates. A higher score is better. */
export interface Scorer {
  /** Where each query's answer stands among all entities, less the other answers that `known` has for it. */
  standings(queries: Queries, known: Answers | undefined, options: ScanOptions): Promise<Standings>;
}

export const SCORER_NAMES = ["model", "density", "counts"] as const;
export type ScorerName = (typeof SCORER_NAMES)[number];
