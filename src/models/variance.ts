import { indices } from "../core/arrays.js";
import { anchorsOf, Answers } from "../graph/answers.js";
import type { Facts } from "../graph/graph.js";
import { queriesOf } from "../graph/queries.js";
import type { ModelContent } from "./store.js";
import type { TripleScorer } from "./triple-scorer.js";

/** What calibration reads of a model. */
export interface Subject extends Pick<ModelContent, "settings" | "facts" | "heldOut"> {
  entities: { size: number };
  relations: { size: number };
}

/** The paper's own, which fits its recipe's scale. */
const PAPER_VARIANCE = 0.5;
const SAMPLE = 200;
/** A hub's support is thinned to this. */
const MOST_TERMS = 32;
const STEPS = 8;
/** A wider kernel ranks unseen facts better. At four times this, known facts no longer stay on top. */
const WIDENING = 3;

/**
 * A multiple of the σ² under which held-out facts are likeliest, each in the mixture of Gaussians that its support makes, by
 * expectation-maximisation. `sample` gives up to so many of them.
 */
export function chooseVariance(
  scorer: TripleScorer,
  { settings, facts, entities }: Subject,
  sample: (size: number) => Facts,
): number {
  if (settings.recipe === "paper") return PAPER_VARIANCE;
  const queries = queriesOf(sample(SAMPLE));
  const learnt = Answers.of([facts], entities.size, anchorsOf(queries, entities.size));
  const distancesAt = (at: number) => {
    const others = learnt.to(queries[at], queries[at + 1]).filter((other) => other !== queries[at + 2]);
    const size = Math.min(others.length, MOST_TERMS);
    const thinned = indices(size).map((term) => others[Math.floor((term * others.length) / size)]);
    return scorer.squaredDistances(queries[at + 2], thinned, queries[at + 1] ^ 1);
  };
  const supports: Float64Array[] = [];
  for (let at = 0; at < queries.length; at += 6) {
    const distances = Float64Array.of(...distancesAt(at), ...distancesAt(at + 3));
    if (distances.length > 0) supports.push(distances.sort());
  }

  let variance = Infinity;
  for (let step = 0; step < STEPS && variance > 0; step++) {
    let total = 0;
    for (const distances of supports) {
      let [mass, moment] = [0, 0];
      for (const distance of distances) {
        const term = scorer.machine.kernels.exp((distances[0] - distance) / (2 * variance));
        mass += term;
        moment += term * distance;
      }
      total += moment / mass;
    }
    variance = total / (supports.length * settings.dim);
  }
  return variance > 1e-12 ? Math.fround(WIDENING * variance) : PAPER_VARIANCE;
}
