// The likeliest missing facts of a whole graph, and the least likely known ones.
import { checkInteger } from "../core/options.js";
import type { Answers } from "../graph/answers.js";
import { FactSet } from "../graph/fact-set.js";
import { countFacts, type Facts, joinFacts } from "../graph/graph.js";
import { pickTriples, type Queries, Side } from "../graph/queries.js";
import { logOddsOf } from "./calibration.js";
import { openQueries } from "./gaps.js";
import { highest } from "./highest.js";
import { requireFacts } from "./lean.js";
import { measureRelations } from "./levels.js";
import type { Model } from "./model.js";
import { describeTriples, type ScoredTriple } from "./score.js";
import type { ScanOptions } from "./scorer.js";
import { logSumExp } from "./support.js";

export interface DiscoverOptions extends ScanOptions {
  /** How many triples. The default is 100. */
  top?: number;
  /** Lists the least likely known facts, in place of the likeliest missing ones. */
  doubtful?: boolean;
  /** Only triples of these relations. */
  relations?: readonly string[];
  /** How many queries may be asked, each against every entity. The default keeps the search to some seconds. */
  questions?: number;
}

export interface Discovery extends ScoredTriple {
  /** What the list is ordered by. A doubtful fact's is how many deviations it scores below its relation's mean. */
  merit: number;
}

/** The default count of queries, times the floats of all entities. */
const DEFAULT_WORK = 1.5e11;
const LEAST_QUERIES = 2000;
const QUERIES_A_SCAN = 50_000;
const ANSWERS_A_QUERY = 8;
/** A softmax says which answer is best, and the log-odds whether any is good. Chosen on validation facts. */
const ODDS_WEIGHT = 0.3;

/** The triple that a query makes with an answer. */
function factOf(anchor: number, direction: number, answer: number): number[] {
  return direction % 2 === Side.tail ? [anchor, direction >> 1, answer] : [answer, direction >> 1, anchor];
}

async function logOddsOfAll(model: Model, triples: Facts): Promise<Float64Array> {
  const calibration = await model.calibrated();
  const scores = (await model.engine()).scoreTriples(triples);
  return new Float64Array(scores.length).map((_, row) => logOddsOf(calibration, triples[3 * row + 1], scores[row]));
}

/**
 * The best new answers of each query, and the log of each one's share of the query's softmax times the answers that
 * the query should have: the model's own estimate that the answer is one of them.
 */
async function propose(model: Model, queries: Queries, expected: Float32Array, known: Answers, options: ScanOptions) {
  const engine = await model.engine();
  const { sharpness } = model.settings;
  const best = await model.scorer.best(queries, known, ANSWERS_A_QUERY, options);
  const listed = best.map((_, at) => known.to(queries[3 * at], queries[3 * at + 1]));
  const knownScores = [Side.tail, Side.head].map((side) => {
    const words: number[] = [];
    listed.forEach((answers, at) => {
      if (queries[3 * at + 1] % 2 === side)
        for (const id of answers) words.push(...factOf(queries[3 * at], queries[3 * at + 1], id));
    });
    return { scores: engine.scoreSide(Uint32Array.from(words), side), next: 0 };
  });
  const [words, evidence]: number[][] = [[], []];
  best.forEach((answers, at) => {
    const [anchor, direction] = [queries[3 * at], queries[3 * at + 1]];
    const own = knownScores[direction % 2];
    const rivals = Array.from(own.scores.subarray(own.next, (own.next += listed[at].length)));
    const mass = logSumExp(rivals.concat(answers.map(({ score }) => score)).map((score) => sharpness * score));
    for (const { id, score } of answers) {
      words.push(...factOf(anchor, direction, id));
      evidence.push(sharpness * score - mass + Math.log(expected[at]));
    }
  });
  return { triples: Uint32Array.from(words), evidence };
}

async function findMissing(model: Model, wanted: Uint8Array, top: number, options: DiscoverOptions) {
  const { known, entities, settings } = model;
  const limit =
    options.questions ?? Math.max(LEAST_QUERIES, top, Math.floor(DEFAULT_WORK / (entities.size * settings.dim)));
  const { queries, expected } = openQueries(known, wanted, limit);
  const hasLoops = new Uint8Array(wanted.length);
  for (let at = 0; at < model.facts.length; at += 3)
    if (model.facts[at] === model.facts[at + 2]) hasLoops[model.facts[at + 1]] = 1;

  let kept: Facts = new Uint32Array(0);
  let merits = new Float64Array(0);
  for (let first = 0; first < expected.length; first += QUERIES_A_SCAN) {
    const end = Math.min(expected.length, first + QUERIES_A_SCAN);
    const found = await propose(model, queries.subarray(3 * first, 3 * end), expected.subarray(first, end), known, {
      ...options,
      onProgress: ({ fraction = 0 }) =>
        options.onProgress?.({ stage: "searching", fraction: (first + fraction * (end - first)) / expected.length }),
    });
    const logOdds = await logOddsOfAll(model, found.triples);
    const triples = joinFacts([kept, found.triples]);
    const all = new Float64Array(countFacts(triples)).fill(-Infinity);
    // A triple that was reached from both ends keeps its better merit.
    const set = new FactSet(triples);
    for (let row = 0; row < all.length; row++) {
      const [head, relation, tail] = [triples[3 * row], triples[3 * row + 1], triples[3 * row + 2]];
      const at = row - merits.length;
      const place = set.indexOf(head, relation, tail);
      if (head !== tail || hasLoops[relation])
        all[place] = Math.max(all[place], at < 0 ? merits[row] : found.evidence[at] + ODDS_WEIGHT * logOdds[at]);
    }
    const best = highest(all, top);
    [kept, merits] = [pickTriples(triples, best), Float64Array.from(best, (row) => all[row])];
  }
  return { triples: kept, merits };
}

/** Held-out facts are left out: never having been learnt, they would all look doubtful beside the others. */
function findDoubtful({ facts }: Model, wanted: Uint8Array, top: number, judgements: Float32Array[]) {
  const merits = new Float32Array(countFacts(facts));
  for (const scores of judgements) {
    const { means, deviations } = measureRelations(facts, scores, new Uint8Array(scores.length).fill(1), wanted.length);
    scores.forEach((score, row) => {
      const relation = facts[3 * row + 1];
      merits[row] += wanted[relation]
        ? (means[relation] - score) / deviations[relation] / judgements.length
        : -Infinity;
    });
  }
  const best = highest(merits, top);
  return { triples: pickTriples(facts, best), merits: Float64Array.from(best, (row) => merits[row]) };
}

/** `judge` gives one or more lists of scores of the model's own facts, for the doubtful ones. */
export async function discover(
  model: Model,
  options: DiscoverOptions,
  judge: () => Promise<Float32Array[]>,
): Promise<Discovery[]> {
  const { top = 100, relations } = options;
  checkInteger("top", top, 1);
  checkInteger("questions", options.questions, 1);
  requireFacts(model.facts, "discovery");
  const wanted = new Uint8Array(model.relations.size).fill(relations ? 0 : 1);
  for (const label of relations ?? []) wanted[model.relations.resolve(label, "relation")] = 1;
  const { triples, merits } = options.doubtful
    ? findDoubtful(model, wanted, top, await judge())
    : await findMissing(model, wanted, top, options);
  return (await describeTriples(model, triples)).map((triple, row) => ({ ...triple, merit: merits[row] }));
}
