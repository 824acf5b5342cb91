// Fits a `Calibration`. Training fixes no level for a relation's scores, so each relation's are first measured in
// deviations from its false facts' mean, which needs no held-out fact. One curve is fitted to all of those, and then
// each relation's own, shrunk towards it.
import { indices } from "../core/arrays.js";
import { Random } from "../core/random.js";
import { FactSet } from "../graph/fact-set.js";
import { countFacts, type Facts, joinFacts } from "../graph/graph.js";
import { pickTriples, sortByColumn } from "../graph/queries.js";
import type { Calibration } from "./calibration.js";
import { fitCurve, type Samples } from "./curve.js";
import { measureRelations } from "./levels.js";
import type { TripleScorer } from "./triple-scorer.js";
import { chooseVariance, type Subject } from "./variance.js";
import { hasMatrices, type Shape } from "./weights.js";

/** Keeps this stream apart from others that share the seed. */
const STREAM = 0x63616c69;
export const LEAST_HELD_OUT = 10;
const MOST_TRUE = 4000;
/** Few true facts get more false ones each, at a lower weight. */
const FALSE_FACTS = 12_000;
const MOST_FALSE_FOR_EACH = 16;
/** False facts made from each relation's training facts, to measure it by. */
const PROBES = 24;

/** Knots lie at these quantiles of the false and of the true facts, and this far apart at least. */
const FALSE_QUANTILES = [0.02, 0.25, 0.5, 0.75, 0.9, 0.97];
const TRUE_QUANTILES = [0.05, 0.2, 0.4, 0.6, 0.8, 0.98];
const LEAST_GAP = 0.2;
const SHARED_PRIOR = { level: 0.01, slope: 0.1 };
const RELATION_PRIOR = { level: 0.03, slope: 0.7 };

/** The most work that `calibrate` does, in the units of `scanCost`. */
export function calibrationCost({ model, dim, relationCount }: Shape, factCount: number): number {
  const triples = Math.min(MOST_TRUE + FALSE_FACTS, MOST_FALSE_FOR_EACH * factCount) + PROBES * relationCount;
  return triples * (60_000 + (hasMatrices(model) ? 12 * dim * dim : 200 * dim)) + 2000 * factCount;
}

function sampleOf(facts: Facts, size: number, random: Random): Facts {
  const count = countFacts(facts);
  if (count <= size) return facts;
  return pickTriples(
    facts,
    indices(size).map((at) => Math.floor(((at + random.fraction()) * count) / size)),
  );
}

/** Each fact `times` over, with its tail and its head in turn replaced by a random entity. */
function corrupt(facts: Facts, times: number, entityCount: number, random: Random): Facts {
  const copies = pickTriples(
    facts,
    indices(times * countFacts(facts)).map((at) => Math.floor(at / times)),
  );
  for (let at = 0; at < copies.length; at += 3) copies[at % 2 ? at : at + 2] = random.below(entityCount);
  return copies;
}

/** Marks the triples that are in none of the lists. The triples are few, so it is they that are indexed. */
function markFalse(triples: Facts, lists: Facts[]): Uint8Array {
  const set = new FactSet(triples);
  const marks = new Uint8Array(countFacts(triples)).fill(1);
  for (const facts of lists) {
    for (let at = 0; at < facts.length; at += 3) {
      const index = set.indexOf(facts[at], facts[at + 1], facts[at + 2]);
      if (index >= 0) marks[index] = 0;
    }
  }
  return marks.map((_, at) => marks[set.indexOf(triples[3 * at], triples[3 * at + 1], triples[3 * at + 2])]);
}

function placeKnots({ values, weights }: Samples): { knots: Float64Array; middle: number } {
  const [trues, falses] = [1, -1].map((sign) => values.filter((_, at) => sign * weights[at] > 0).sort());
  const quantile = (sorted: Float64Array, share: number) => sorted[Math.floor(share * sorted.length)] ?? 0;
  const knots = Float64Array.of(
    ...FALSE_QUANTILES.map((share) => quantile(falses, share)),
    ...TRUE_QUANTILES.map((share) => quantile(trues, share)),
  ).sort();
  for (let k = 1; k < knots.length; k++) knots[k] = Math.max(knots[k], knots[k - 1] + LEAST_GAP);
  return { knots, middle: (quantile(trues, 0.5) + quantile(falses, 0.5)) / 2 };
}

/** `facts` are those that the scorer's weights have learnt, and `heldOut` true ones that they have not. */
export function calibrate(scorer: TripleScorer, model: Subject): Calibration {
  const { facts, heldOut, entities, relations } = model;
  const random = new Random(model.settings.seed, STREAM);
  const basis = countFacts(heldOut) >= LEAST_HELD_OUT ? "held-out" : "training";
  const trues = sampleOf(basis === "held-out" ? heldOut : facts, MOST_TRUE, random);
  const count = countFacts(trues);
  const times = Math.min(MOST_FALSE_FOR_EACH, Math.floor(FALSE_FACTS / count));

  const learnt = sortByColumn(facts, 1, relations.size);
  const relationFacts = indices(relations.size).map((id) => learnt.starts[id + 1] - learnt.starts[id]);
  const probed = indices(PROBES * relations.size)
    .map((at) => Math.floor(at / PROBES))
    .filter((id) => relationFacts[id])
    .map((id) => learnt.order[learnt.starts[id] + random.below(relationFacts[id])]);
  const triples = joinFacts([
    trues,
    corrupt(trues, times, entities.size, random),
    corrupt(pickTriples(facts, probed), 1, entities.size, random),
  ]);
  const scores = scorer.scoreTriples(triples);
  const isFalse = markFalse(triples, [facts, heldOut]);
  const { means, deviations } = measureRelations(triples, scores, isFalse, relations.size);

  // A true fact weighs as much as its false ones together.
  const weights = new Float64Array(count * (1 + times));
  for (let fact = 0, first = count; fact < count; fact++, first += times) {
    const found = isFalse.subarray(first, first + times).reduce((a, b) => a + b);
    weights[fact] = 1;
    for (let at = first; at < first + times; at++) weights[at] = isFalse[at] ? -1 / found : 0;
  }
  const values = weights.map((_, at) => (scores[at] - means[triples[3 * at + 1]]) / deviations[triples[3 * at + 1]]);

  const { exp } = scorer.machine.kernels;
  const { knots, middle } = placeKnots({ values, weights });
  const line = knots.map((knot) => knot - middle);
  const shared = fitCurve(knots, { values, weights }, { logOdds: line, ...SHARED_PRIOR }, exp);
  const { order, starts } = sortByColumn(triples, 1, relations.size, indices(weights.length));
  const [sortedValues, sortedWeights] = [values, weights].map((list) => list.map((_, at) => list[order[at]]));
  const curves = {
    scores: new Float32Array(relations.size * knots.length),
    logOdds: new Float32Array(relations.size * knots.length),
  };
  for (let id = 0; id < relations.size; id++) {
    const [first, end] = [starts[id], starts[id + 1]];
    const own = { values: sortedValues.subarray(first, end), weights: sortedWeights.subarray(first, end) };
    curves.logOdds.set(fitCurve(knots, own, { logOdds: shared, ...RELATION_PRIOR }, exp), id * knots.length);
    curves.scores.set(
      knots.map((knot) => means[id] + deviations[id] * knot),
      id * knots.length,
    );
  }
  const variance = chooseVariance(scorer, model, (size) => sampleOf(trues, size, random));
  return { against: "random-entity", basis, facts: count, variance, ...curves, relationFacts };
}
