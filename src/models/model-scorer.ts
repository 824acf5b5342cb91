import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import type { Answers } from "../graph/answers.js";
import type { Queries } from "../graph/queries.js";
import type { Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import { planCandidates } from "./candidates.js";
import { Scan, scanCost } from "./scan.js";
import type { ScanOptions, Scorer, Standings } from "./scorer.js";
import type { Shape, StoredWeights } from "./weights.js";

/** A worker takes about this long to start, in the units of `scanCost`. */
export const WORKER_COST = 2e9;

/** A call's own options, with a model's for what they leave out. */
export function runOptionsOf({ threads, kernels, signal }: RunOptions, defaults: RunOptions): RunOptions {
  return { threads: threads ?? defaults.threads, kernels: kernels ?? defaults.kernels, signal };
}

/** Ranks by a model's own score, many queries at a time. */
export class ModelScorer implements Scorer {
  constructor(
    private readonly platform: Platform,
    private readonly shape: Shape,
    private readonly weights: StoredWeights,
    /** For whatever a call's own options leave out. */
    private readonly defaults: RunOptions,
  ) {}

  standings(queries: Queries, known: Answers | undefined, options: ScanOptions): Promise<Standings> {
    return this.#scan(queries, known, undefined, options, (scan, team) => scan.standings(team, options.onProgress));
  }

  /** Each query's `top` candidates, less those that `known` has for it. */
  best(queries: Queries, known: Answers | undefined, top: number, options: ScanOptions): Promise<Scored[][]> {
    const size = Math.min(top, this.shape.entityCount);
    return this.#scan(queries, known, size, options, (scan, team) => scan.best(team, options.onProgress));
  }

  async #scan<Result>(
    queries: Queries,
    known: Answers | undefined,
    top: number | undefined,
    options: ScanOptions,
    read: (scan: Scan, team: Team) => Promise<Result>,
  ): Promise<Result> {
    const run = runOptionsOf(options, this.defaults);
    const count = queries.length / 3;
    const cost = scanCost(this.shape, count, Math.min(count, 2 * this.shape.relationCount));
    const threads = countThreads(this.platform, run, cost / WORKER_COST);
    const layout = new Layout("Ranking", "Ask fewer queries at a time.");
    const candidates = planCandidates(layout, this.shape, this.weights, queries);
    const scan = new Scan(layout, candidates, threads, queries, known, top);
    using team = await Team.start(this.platform, layout, threads, run);
    team.wake();
    return await read(scan, team);
  }
}
