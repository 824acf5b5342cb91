// A triple's support: the learnt facts of its relation that share its head or its tail.
import { indices } from "../core/arrays.js";
import type { Answers } from "../graph/answers.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";
import { requireFacts } from "./lean.js";
import type { Model } from "./model.js";
import { type LabelledTriple, labelTriple } from "./score.js";
import type { TripleScorer } from "./triple-scorer.js";

/** A known fact that supports an answer. */
export interface Reason extends LabelledTriple {
  /** Its share of the answer's density. */
  weight: number;
}

/** The support's other tails and other heads, and the log of each one's term in that order. */
function termsOf(scorer: TripleScorer, learnt: Answers, triple: Facts, variance: number) {
  const [head, relation, tail] = triple;
  const forward = directionOf(relation, Side.tail);
  const tails = learnt.to(head, forward);
  // A fact that shares both ends counts once.
  const heads = learnt.to(tail, forward ^ 1).filter((other) => other !== head);
  const distances = new Float64Array(tails.length + heads.length);
  distances.set(scorer.squaredDistances(tail, tails, forward ^ 1));
  distances.set(scorer.squaredDistances(head, heads, forward), tails.length);
  return { tails, heads, terms: distances.map((distance) => -distance / (2 * variance)) };
}

/** log Σ exp(value), which is −∞ for none. */
export function logSumExp(values: ArrayLike<number>): number {
  let [most, sum] = [-Infinity, 0];
  for (let at = 0; at < values.length; at++) most = Math.max(most, values[at]);
  for (let at = 0; at < values.length; at++) sum += Math.exp(values[at] - most);
  return most === -Infinity ? most : most + Math.log(sum);
}

function mapSupports<Result>(
  model: Model,
  scorer: TripleScorer,
  triples: Facts,
  variance: number,
  read: (support: ReturnType<typeof termsOf>, triple: Facts) => Result,
): Result[] {
  const learnt = model.learntFacts.about(triples.filter((_, at) => at % 3 !== 1));
  return Array.from({ length: countFacts(triples) }, (_, row) => {
    const triple = triples.subarray(3 * row, 3 * row + 3);
    return read(termsOf(scorer, learnt, triple, variance), triple);
  });
}

/** Each triple's log-density: −∞ where it has no support. */
export function logDensitiesOf(model: Model, scorer: TripleScorer, triples: Facts, variance: number): number[] {
  return mapSupports(model, scorer, triples, variance, ({ terms }) => logSumExp(terms) - Math.log(terms.length || 1));
}

/** For each triple, the facts behind its density's heaviest terms. */
export function explain(
  model: Model,
  scorer: TripleScorer,
  triples: Facts,
  size: number,
  variance: number,
): Reason[][] {
  requireFacts(model.facts, "an explanation");
  return mapSupports(model, scorer, triples, variance, ({ tails, heads, terms }, [head, relation, tail]) => {
    const total = logSumExp(terms);
    const heaviest = indices(terms.length).sort((a, b) => terms[b] - terms[a] || a - b);
    return Array.from(heaviest.subarray(0, size), (at) => ({
      ...(at < tails.length
        ? labelTriple(model, head, relation, tails[at])
        : labelTriple(model, heads[at - tails.length], relation, tail)),
      weight: Math.exp(terms[at] - total),
    }));
  });
}
