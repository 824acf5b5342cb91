// Logistic regression of truth on one value, with log-odds that are linear between knots.
import { segmentOf } from "./calibration.js";

const MOST_STEPS = 12;
const LONGEST_STEP = 2;
const SETTLED = 0.02;
/** A higher score always means a higher probability. */
const LEAST_SLOPE = 0.05;

export interface Samples {
  values: Float64Array;
  /** Above zero for a true fact, and below for a false one. */
  weights: Float64Array;
}

/** A curve, and what it costs to leave it: in level at each knot, and in slope along each unit of the value. */
export interface Prior {
  logOdds: Float64Array;
  level: number;
  slope: number;
}

/** Solves a symmetric tridiagonal system in place of `right`. `beside[k]` joins k and k + 1. */
function solve(diagonal: Float64Array, beside: Float64Array, right: Float64Array): Float64Array {
  const pivots = diagonal.slice();
  for (let k = 1; k < right.length; k++) {
    const factor = beside[k - 1] / pivots[k - 1];
    pivots[k] -= factor * beside[k - 1];
    right[k] -= factor * right[k - 1];
  }
  for (let k = right.length - 1; k >= 0; k--) right[k] = (right[k] - beside[k] * (right[k + 1] ?? 0)) / pivots[k];
  return right;
}

/** The nearest curve that rises, by pooling adjacent violators. */
function rising(knots: Float64Array, logOdds: Float64Array, certainties: Float64Array): Float64Array {
  const pools: { first: number; level: number; weight: number }[] = [];
  knots.forEach((knot, k) => {
    let pool = { first: k, level: logOdds[k] - LEAST_SLOPE * knot, weight: certainties[k] };
    while (pools.length > 0 && pools.at(-1)!.level > pool.level) {
      const { first, level, weight } = pools.pop()!;
      const total = weight + pool.weight;
      pool = { first, level: (level * weight + pool.level * pool.weight) / total, weight: total };
    }
    pools.push(pool);
  });
  return knots.map((knot, k) => pools.findLast(({ first }) => first <= k)!.level + LEAST_SLOPE * knot);
}

/** The log-odds at each knot, by Newton's method. `exp` is the kernels', so that every engine gets the same bits. */
export function fitCurve(
  knots: Float64Array,
  { values, weights }: Samples,
  prior: Prior,
  exp: (x: number) => number,
): Float64Array {
  const segments = new Uint8Array(values.length).map((_, at) => segmentOf(knots, 0, knots.length, values[at]));
  const logOdds = prior.logOdds.slice();
  const diagonal = new Float64Array(knots.length);
  for (let step = 0, longest = Infinity; step < MOST_STEPS && longest > SETTLED; step++) {
    const departures = logOdds.map((value, k) => value - prior.logOdds[k]);
    const gradient = departures.map((departure) => prior.level * departure);
    const beside = new Float64Array(knots.length);
    diagonal.fill(prior.level);
    for (let k = 0; k + 1 < knots.length; k++) {
      const stiffness = prior.slope / (knots[k + 1] - knots[k]);
      gradient[k] += stiffness * (departures[k] - departures[k + 1]);
      gradient[k + 1] -= stiffness * (departures[k] - departures[k + 1]);
      diagonal[k] += stiffness;
      diagonal[k + 1] += stiffness;
      beside[k] = -stiffness;
    }
    for (let at = 0; at < values.length; at++) {
      const k = segments[at];
      const far = (values[at] - knots[k]) / (knots[k + 1] - knots[k]);
      const near = 1 - far;
      const chance = 1 / (1 + exp(-near * logOdds[k] - far * logOdds[k + 1]));
      const error = weights[at] > 0 ? weights[at] * (chance - 1) : -weights[at] * chance;
      const curvature = Math.abs(weights[at]) * chance * (1 - chance);
      gradient[k] += near * error;
      gradient[k + 1] += far * error;
      diagonal[k] += near * near * curvature;
      diagonal[k + 1] += far * far * curvature;
      beside[k] += near * far * curvature;
    }
    const change = solve(diagonal, beside, gradient);
    longest = Math.max(...change.map(Math.abs));
    for (let k = 0; k < knots.length; k++) logOdds[k] -= change[k] * Math.min(1, LONGEST_STEP / longest);
  }
  return rising(knots, logOdds, diagonal);
}
