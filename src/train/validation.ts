import { ranksOf, summarize } from "../evaluate/ranks.js";
import { anchorsOf, Answers } from "../graph/answers.js";
import { countFacts, countUses, type Facts } from "../graph/graph.js";
import { pickTriples, queriesOf, sortByColumn } from "../graph/queries.js";
import type { Layout } from "../kernels/layout.js";
import type { Team } from "../kernels/team.js";
import { inPlace } from "../models/candidates.js";
import { Scan, scanCost } from "../models/scan.js";
import type { Settings } from "../models/settings.js";
import type { Resident, Shape } from "../models/weights.js";
import { updateCost } from "./cost.js";
import type { TrainingData } from "./data.js";
import { STAGES } from "./schedule.js";

/** Validation costs about this share of the training. It gives up frequency first, and then facts. */
const COST_SHARE = 0.04;
const SAMPLE_SIZES = [2000, 1000, 500, 250, 100];
const CHECK_COUNTS = [20, 10, 8, 5, 4, 2];
const WANTED_CHECKS = 4;
/** Facts are sampled in runs of one relation, since each relation may cost a projection of every entity. */
const RUN = 16;
/** Fewer facts than this say too little to choose weights by. */
const LEAST_TO_STEER = 20;

function sampleFacts(valid: Facts, size: number, relationCount: number): Facts {
  const count = countFacts(valid);
  if (count <= size) return valid;
  const { order } = sortByColumn(valid, 1, relationCount);
  const runs = Math.floor(size / RUN);
  const at = (index: number) => Math.floor((Math.floor(index / RUN) * count) / runs) + (index % RUN);
  return pickTriples(
    valid,
    Uint32Array.from({ length: runs * RUN }, (_, index) => order[at(index)]),
  );
}

function costOf(shape: Shape, facts: Facts): number {
  const relations = countUses(facts, shape.entityCount, shape.relationCount).relations.filter(Boolean).length;
  return scanCost(shape, 2 * countFacts(facts), 2 * relations);
}

/** The filtered MRR of a fixed sample of the validation facts, on the weights as they are in memory. */
export class Validation {
  /** It runs after every so many stages. */
  readonly every: number;
  /** The work of one check, in the units of `scanCost`. */
  readonly cost: number;
  /** Whether there are enough facts to prefer earlier weights to the last ones. */
  readonly steers: boolean;
  readonly #scan: Scan;

  constructor(layout: Layout, resident: Resident, threads: number, data: TrainingData, settings: Settings) {
    const allowance = COST_SHARE * settings.updates * updateCost(settings);
    const samples = SAMPLE_SIZES.map((size) => sampleFacts(data.valid, size, resident.relationCount));
    const sample = samples.find((facts) => WANTED_CHECKS * costOf(resident, facts) <= allowance) ?? samples.at(-1)!;
    this.cost = costOf(resident, sample);
    this.every = STAGES / (CHECK_COUNTS.find((checks) => checks * this.cost <= allowance) ?? 1);
    this.steers = countFacts(sample) >= LEAST_TO_STEER;
    const queries = queriesOf(sample);
    const known = Answers.of(
      [data.facts, data.valid, data.test],
      resident.entityCount,
      anchorsOf(queries, resident.entityCount),
    );
    this.#scan = new Scan(layout, inPlace(resident), threads, queries, known);
  }

  async mrr(team: Team): Promise<number> {
    return summarize(ranksOf(await this.#scan.standings(team))).mrr;
  }
}
