import type { Answers } from "../graph/answers.js";
import { pickTriples, type Queries, sortByColumn } from "../graph/queries.js";
import { clearHeaps, readHeap, type Scored } from "../kernels/heaps.js";
import type { Layout } from "../kernels/layout.js";
import type { Team } from "../kernels/team.js";
import type { Candidates } from "./candidates.js";
import { notFinite } from "./not-finite.js";
import { planScanScratch, RUN_QUERIES, type ScanPlan, scanTask } from "./scan-task.js";
import type { ScanOptions, Standings } from "./scorer.js";
import { hasMatrices, type Shape } from "./weights.js";

/** About a tenth of a second, in the units of `scanCost`. */
const SLICE_COST = 4e9;

/** The work of a scan, in 16-bit operations. A float32 projection costs two for each product. */
export function scanCost({ model, dim, entityCount }: Shape, queryCount: number, directionCount: number): number {
  const projections = hasMatrices(model) ? directionCount + queryCount / RUN_QUERIES : 0;
  return entityCount * ((dim + 16) * queryCount + 2 * dim * dim * projections);
}

/** Many queries against every entity, in blocks and on all threads. It can run again after the weights change. */
export class Scan {
  readonly #plan: ScanPlan;
  /** The queries by direction and anchor, and where each stood before. */
  readonly #sorted: Queries;
  readonly #order: Uint32Array;
  readonly #known?: Answers;
  readonly #runs: [number, number][] = [];
  #loaded = false;

  /** The answers that `known` has for a query are left out of it. `top` is for `best`. */
  constructor(
    layout: Layout,
    private readonly candidates: Candidates,
    threads: number,
    queries: Queries,
    known?: Answers,
    top?: number,
  ) {
    const { resident, entityCount } = candidates;
    const count = queries.length / 3;
    const byAnchor = sortByColumn(queries, 0, entityCount).order;
    const { order, starts } = sortByColumn(queries, 1, 2 * resident.relationCount, byAnchor);
    this.#order = order;
    this.#sorted = pickTriples(queries, order);
    this.#known = known;

    const bounds = resident.movesCandidates ? starts : [0, count];
    for (let group = 0; group + 1 < bounds.length; group++) {
      const size = bounds[group + 1] - bounds[group];
      const length = Math.ceil(size / Math.ceil(size / RUN_QUERIES));
      for (let from = 0; from < size; from += length)
        this.#runs.push([bounds[group] + from, Math.min(length, size - from)]);
    }

    let listed = 0;
    this.#eachList((_query, list, isNew) => (listed += isNew ? list.length : 0));
    this.#plan = {
      resident,
      anchors: layout.words(count),
      directions: layout.words(count),
      answers: layout.words(count),
      ranges: layout.words(2 * count),
      listed: layout.words(listed),
      results: layout.words(2 * count * (top ?? 1)),
      top,
      scratch: Array.from({ length: threads }, () => planScanScratch(layout, resident)),
    };
  }

  async standings(team: Team, onProgress?: ScanOptions["onProgress"]): Promise<Standings> {
    const counts = team.machine.words(this.#plan.results, 2 * this.#order.length).fill(0);
    await this.#run(team, onProgress);
    const sorted = this.#sorted;
    const standings = new Uint32Array(counts.length);
    this.#order.forEach((original, query) => {
      // An answer that is not left out ties with itself.
      const isListed = this.#known?.has(sorted[3 * query], sorted[3 * query + 1], sorted[3 * query + 2]);
      standings[2 * original] = counts[2 * query];
      standings[2 * original + 1] = counts[2 * query + 1] - (isListed ? 0 : 1);
    });
    return standings;
  }

  /** Each query's best candidates, best first. The queries' answers play no part. */
  async best(team: Team, onProgress?: ScanOptions["onProgress"]): Promise<Scored[][]> {
    const { results, top = 1 } = this.#plan;
    clearHeaps(team.machine, results, this.#order.length, top);
    await this.#run(team, onProgress);
    const best: Scored[][] = Array.from({ length: this.#order.length });
    this.#order.forEach((original, query) => (best[original] = readHeap(team.machine, results, query, top)));
    return best;
  }

  /** Equal queries lie together, and share one list. */
  #eachList(visit: (query: number, list: Uint32Array, isNew: boolean) => void): void {
    const sorted = this.#sorted;
    for (let at = 0; this.#known && at < sorted.length; at += 3) {
      const isNew = at === 0 || sorted[at] !== sorted[at - 3] || sorted[at + 1] !== sorted[at - 2];
      visit(at / 3, this.#known.to(sorted[at], sorted[at + 1]), isNew);
    }
  }

  #load({ machine }: Team): void {
    const plan = this.#plan;
    const count = this.#order.length;
    [plan.anchors, plan.directions, plan.answers].forEach((offset, column) => {
      const words = machine.words(offset, count);
      for (let query = 0; query < count; query++) {
        const word = this.#sorted[3 * query + column];
        words[query] = offset === plan.directions ? word : this.candidates.rowOf(word);
      }
    });
    const ranges = machine.words(plan.ranges, 2 * count);
    let end = 0;
    this.#eachList((query, list, isNew) => {
      if (isNew) {
        machine.words(plan.listed + 4 * end, list.length).set(list);
        end += list.length;
      }
      ranges[2 * query] = end - list.length;
      ranges[2 * query + 1] = end;
    });
    this.#loaded = true;
  }

  async #run(team: Team, onProgress: ScanOptions["onProgress"]): Promise<void> {
    if (!this.#loaded) this.#load(team);
    const runCost = scanCost(this.#plan.resident, RUN_QUERIES, 0);
    // Workers leave the caller free, so their slices can be long enough to even out the runs.
    const slice = Math.ceil(SLICE_COST / runCost) * (team.threads > 1 ? 8 * team.threads : 1);
    for (const slab of this.candidates.slabs(team.machine)) {
      for (let first = 0; first < this.#runs.length; first += slice) {
        const done = slab.firstId + (slab.count * first) / this.#runs.length;
        onProgress?.({ stage: "ranking", fraction: done / this.candidates.entityCount });
        const finite = await team.run(scanTask, {
          plan: this.#plan,
          slab,
          runs: this.#runs.slice(first, first + slice),
        });
        if (finite.includes(false)) throw notFinite();
      }
    }
  }
}
