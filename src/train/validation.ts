import { ranksOf, summarize } from "../evaluate/ranks.js";
import { anchorsOf, Answers } from "../graph/answers.js";
import { countFacts, countUses, type Facts, joinFacts } from "../graph/graph.js";
import { pickTriples, type Queries, queriesOf, sortByColumn } from "../graph/queries.js";
import { factsAbout } from "../models/fact-index.js";
import { scanCost } from "../models/scan.js";
import type { Standings } from "../models/scorer.js";
import type { Settings } from "../models/settings.js";
import type { Shape } from "../models/weights.js";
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

export interface Checks {
  /** One runs after every so many stages. */
  every: number;
  /** The work of one, in the units of `scanCost`. */
  cost: number;
  /** Whether there are enough facts to prefer earlier weights to the last ones. */
  steers: boolean;
}

/** The queries that each check ranks, and the facts that filter them. */
export interface Sample {
  queries: Queries;
  known: Facts;
}

export function planValidation(shape: Shape, data: TrainingData, settings: Settings): Sample & { checks: Checks } {
  const allowance = COST_SHARE * settings.updates * updateCost(settings);
  const samples = SAMPLE_SIZES.map((size) => sampleFacts(data.valid, size, shape.relationCount));
  const sample = samples.find((facts) => WANTED_CHECKS * costOf(shape, facts) <= allowance) ?? samples.at(-1)!;
  const cost = costOf(shape, sample);
  const every = STAGES / (CHECK_COUNTS.find((checks) => checks * cost <= allowance) ?? 1);
  const queries = queriesOf(sample);
  const anchors = anchorsOf(queries, shape.entityCount);
  const known = joinFacts([data.facts, data.valid, data.test].map((facts) => factsAbout(facts, anchors)));
  return { queries, known, checks: { every, cost, steers: countFacts(sample) >= LEAST_TO_STEER } };
}

export const knownAnswers = ({ queries, known }: Sample, { entityCount }: Shape): Answers =>
  Answers.of([known], entityCount, anchorsOf(queries, entityCount));

export const mrrOf = (standings: Standings): number => summarize(ranksOf(standings)).mrr;
