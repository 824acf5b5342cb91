// From a score to a probability. docs/answers.md says what the probability means, and how it is stored.

export const CALIBRATION_BASES = ["held-out", "training"] as const;

export interface Calibration {
  /** The false facts: true ones whose head or tail was replaced by a uniformly random entity, one for each true fact. */
  against: "random-entity";
  /** The true facts. Only a graph with none to spare uses those that it learnt, which is overconfident. */
  basis: (typeof CALIBRATION_BASES)[number];
  /** How many true facts it was fitted on. */
  facts: number;
  /** σ² of the density's Gaussian kernel. */
  variance: number;
  /** A rising curve for each relation: the scores of its knots, and the log-odds there. */
  scores: Float32Array;
  logOdds: Float32Array;
  /** How many facts each relation had. */
  relationFacts: Uint32Array;
}

/** The knot that begins `value`'s segment, from `first` up to `end`. The outer segments go on without limit. */
export function segmentOf(knots: ArrayLike<number>, first: number, end: number, value: number): number {
  while (first + 2 < end && value >= knots[first + 1]) first++;
  return first;
}

export function logOddsOf({ scores, logOdds, relationFacts }: Calibration, relation: number, score: number): number {
  const knots = scores.length / relationFacts.length;
  const at = segmentOf(scores, relation * knots, (relation + 1) * knots, score);
  return logOdds[at] + ((logOdds[at + 1] - logOdds[at]) * (score - scores[at])) / (scores[at + 1] - scores[at]);
}

export function probabilityOf(calibration: Calibration, relation: number, score: number): number {
  return 1 / (1 + Math.exp(-logOddsOf(calibration, relation, score)));
}
