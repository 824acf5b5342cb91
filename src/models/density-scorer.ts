import type { Answers } from "../graph/answers.js";
import { type Queries, sortByColumn } from "../graph/queries.js";
import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import { type DensityPlan, densityTask, type Group, planDensityScratch, RUN_GROUPS } from "./density-task.js";
import { loadDirection, type Loaded, planField, RelationFacts } from "./density.js";
import { requireFacts } from "./lean.js";
import { runOptionsOf, WORKER_COST } from "./model-scorer.js";
import type { Model } from "./model.js";
import { notFinite } from "./not-finite.js";
import { scanCost } from "./scan.js";
import type { ScanOptions, Scorer, Standings } from "./scorer.js";
import { shapeOf } from "./store.js";
import { areFinite, planWeights, putWeights } from "./weights.js";

/** A density costs about this many plain queries. */
const COST_FACTOR = 5;

/** Groups the queries at these indices, which are sorted by anchor and answer. `slots` has each one's target, counted over all groups. */
function groupQueries(queries: Queries, order: Uint32Array, known: Answers | undefined) {
  const groups: Group[] = [];
  let slot = -1;
  const slots = order.map((query) => {
    const [anchor, direction, answer] = queries.subarray(3 * query, 3 * query + 3);
    if (groups.at(-1)?.anchor !== anchor)
      groups.push({ anchor, targets: [], known: Array.from(known?.to(anchor, direction) ?? []) });
    const { targets } = groups.at(-1)!;
    if (targets.at(-1) === answer) return slot;
    targets.push(answer);
    return ++slot;
  });
  return { groups, slots };
}

async function rankGroups(
  team: Team,
  plan: DensityPlan,
  loaded: Loaded,
  groups: Group[],
  onSlice: (share: number) => void,
) {
  const counts: number[][] = [];
  const slice = RUN_GROUPS * (team.threads > 1 ? 4 * team.threads : 1);
  const length = Math.min(RUN_GROUPS, Math.ceil(groups.length / team.threads));
  for (let first = 0; first < groups.length; first += slice) {
    onSlice(first / groups.length);
    const part = groups.slice(first, first + slice);
    const runs = Array.from({ length: Math.ceil(part.length / length) }, (_, run) =>
      part.slice(run * length, (run + 1) * length),
    );
    const results = (await team.run(densityTask, { plan, loaded, fresh: first === 0, runs })).flat();
    counts.push(...results.sort(([a], [b]) => a - b).map(([, values]) => values));
  }
  return counts.flat();
}

/** Ranks by the kernel density of the facts that a model learnt. Candidates with no support come last, by its score. */
export class DensityScorer implements Scorer {
  constructor(
    private readonly model: Model,
    private readonly variance: number,
  ) {
    requireFacts(model.facts, "the density");
  }

  async standings(queries: Queries, known: Answers | undefined, options: ScanOptions): Promise<Standings> {
    const { model, variance } = this;
    const { platform } = model;
    const shape = shapeOf(model);
    const run = runOptionsOf(options, model.options);
    const count = queries.length / 3;
    const cost = scanCost(shape, COST_FACTOR * count, Math.min(count, 2 * shape.relationCount));
    const threads = countThreads(platform, run, cost / WORKER_COST);
    const facts = new RelationFacts(model.facts, shape.relationCount);
    const layout = new Layout("The density", "Use fewer --threads, or a model with a smaller --dim.");
    const resident = planWeights(layout, shape);
    const field = planField(layout, resident, facts.most);
    const scratch = Array.from({ length: threads }, () => planDensityScratch(layout, resident, facts.most));

    const byAnchor = sortByColumn(queries, 0, shape.entityCount, sortByColumn(queries, 2, shape.entityCount).order);
    const { order, starts } = sortByColumn(queries, 1, 2 * shape.relationCount, byAnchor.order);
    const standings = new Uint32Array(2 * count);
    using team = await Team.start(platform, layout, threads, run);
    putWeights(team.machine, resident, model.weights);
    if (!areFinite(team.machine, resident)) throw notFinite();
    for (let direction = 0; direction < 2 * shape.relationCount; direction++) {
      const own = order.subarray(starts[direction], starts[direction + 1]);
      if (own.length === 0) continue;
      const { groups, slots } = groupQueries(queries, own, known);
      const loaded = loadDirection(team.machine, field, facts.of(direction >> 1), direction);
      const counts = await rankGroups(team, { field, scratch, variance }, loaded, groups, (share) =>
        options.onProgress?.({ stage: "ranking", fraction: (starts[direction] + share * own.length) / count }),
      );
      own.forEach((query, at) => {
        // An answer that is not left out ties with itself.
        const isListed = known?.has(queries[3 * query], direction, queries[3 * query + 2]);
        standings[2 * query] = counts[2 * slots[at]];
        standings[2 * query + 1] = counts[2 * slots[at] + 1] - (isListed ? 0 : 1);
      });
    }
    return standings;
  }
}
