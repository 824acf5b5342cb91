// How a query is compared with a candidate. Higher scores are better.
import { LANE_BYTES, add, loadLane, loadNext, splat, storeBoth } from "../lanes";
import { padded } from "../rows";
import * as dot from "./dot";
import * as l1 from "./l1";

const L1 = 0;

/** The exact score. Every ranking and every reported score comes from here. */
export function score(comparator: i32, query: usize, candidate: usize, rowBytes: usize): f32 {
  return comparator === L1 ? l1.score(query, candidate, rowBytes) : dot.score(query, candidate, rowBytes);
}

function addToCandidate<Slopes>(at: usize, size: Lane, near: Lane, far: Lane, nearPull: Lane, farPull: Lane): void {
  const slopes = changetype<Slopes>(0);
  storeBoth(
    at,
    slopes.addToCandidate(loadLane(at), size, near, nearPull),
    slopes.addToCandidate(loadNext<Lane>(at), size, far, farPull),
  );
}

/**
 * The backward pass of a query's score against one candidate, or against `both` of two. Loads and stores set its pace,
 * and two candidates share the query's. `toGradient` leads from a candidate to its gradient.
 */
function pullBackWith<Slopes>(
  query: usize,
  queryGradient: usize,
  rowBytes: usize,
  toGradient: usize,
  first: usize,
  firstWeight: f32,
  second: usize,
  secondWeight: f32,
  both: bool,
): void {
  const slopes = changetype<Slopes>(0);
  const firstSize = splat(firstWeight);
  const secondSize = splat(secondWeight);
  const end = query + rowBytes;
  do {
    const near = loadLane(query);
    const far = loadNext<Lane>(query);
    let nearPull = slopes.ofQuery(firstSize, near, loadLane(first));
    let farPull = slopes.ofQuery(firstSize, far, loadNext<Lane>(first));
    let nearSum = add(loadLane(queryGradient), nearPull);
    let farSum = add(loadNext<Lane>(queryGradient), farPull);
    inline.always(addToCandidate<Slopes>(first + toGradient, firstSize, near, far, nearPull, farPull));
    if (both) {
      nearPull = slopes.ofQuery(secondSize, near, loadLane(second));
      farPull = slopes.ofQuery(secondSize, far, loadNext<Lane>(second));
      nearSum = add(nearSum, nearPull);
      farSum = add(farSum, farPull);
      inline.always(addToCandidate<Slopes>(second + toGradient, secondSize, near, far, nearPull, farPull));
      second += 2 * LANE_BYTES;
    }
    storeBoth(queryGradient, nearSum, farSum);
    first += 2 * LANE_BYTES;
    queryGradient += 2 * LANE_BYTES;
  } while ((query += 2 * LANE_BYTES) < end);
}

/** Adds `weight` times the score's gradients to those of the query and the candidate. */
export function pullBack(
  comparator: i32,
  query: usize,
  candidate: usize,
  rowBytes: usize,
  weight: f32,
  queryGradient: usize,
  candidateGradient: usize,
): void {
  const toGradient = candidateGradient - candidate;
  if (comparator === L1) {
    inline.always(pullBackWith<l1.Slopes>(query, queryGradient, rowBytes, toGradient, candidate, weight, 0, 0, false));
  } else {
    inline.always(pullBackWith<dot.Slopes>(query, queryGradient, rowBytes, toGradient, candidate, weight, 0, 0, false));
  }
}

/** out[i] = score(queries[i], candidates[i]). With a `queryStride` of 0, one query meets every candidate. */
export function scorePairs(
  comparator: i32,
  queries: usize,
  queryStride: usize,
  candidates: usize,
  count: usize,
  rowBytes: usize,
  out: usize,
): void {
  for (let pair: usize = 0; pair < count; pair++) {
    store<f32>(out + 4 * pair, score(comparator, queries + pair * queryStride, candidates + pair * rowBytes, rowBytes));
  }
}

/**
 * Scores every query against every candidate on 16-bit integers, and returns the most that a result can differ from
 * the exact score. Rows of `out` are padded to eight with −∞.
 */
export function scoreBlock(
  comparator: i32,
  queries: usize,
  queryCount: usize,
  candidates: usize,
  candidateCount: usize,
  rowBytes: usize,
  out: usize,
  scratch: usize,
): f32 {
  const tolerance =
    comparator === L1
      ? l1.scoreBlock(queries, queryCount, candidates, candidateCount, rowBytes, out, scratch)
      : dot.scoreBlock(queries, queryCount, candidates, candidateCount, rowBytes, out, scratch);
  const stride = padded(candidateCount);
  for (let column = candidateCount; column < stride; column++) {
    for (let query: usize = 0; query < queryCount; query++) store<f32>(out + 4 * (query * stride + column), -Infinity);
  }
  return tolerance;
}

/** The backward pass of `scorePairs`, with one weight a pair. */
export function pullBackPairs(
  comparator: i32,
  queries: usize,
  candidates: usize,
  count: usize,
  rowBytes: usize,
  weights: usize,
  queryGradients: usize,
  candidateGradients: usize,
): void {
  for (let pair: usize = 0; pair < count; pair++) {
    const weight = load<f32>(weights + 4 * pair);
    const at = pair * rowBytes;
    if (weight === 0) continue;
    pullBack(comparator, queries + at, candidates + at, rowBytes, weight, queryGradients + at, candidateGradients + at);
  }
}

/** The backward pass of `scoreBlock`, for `samples` picks a query: each a candidate's index and a weight. */
export function pullBackPicks(
  comparator: i32,
  queries: usize,
  queryCount: usize,
  candidates: usize,
  rowBytes: usize,
  picks: usize,
  samples: usize,
  queryGradients: usize,
  candidateGradients: usize,
): void {
  const toGradient = candidateGradients - candidates;
  for (let row: usize = 0; row < queryCount * rowBytes; row += rowBytes) {
    const query = queries + row;
    const gradient = queryGradients + row;
    // A pick is held until there is a second.
    let held: usize = 0;
    let heldWeight: f32 = 0;
    for (const end = picks + 8 * samples; picks < end; picks += 8) {
      const weight = load<f32>(picks, 4);
      if (weight === 0) continue;
      const next = candidates + load<u32>(picks) * rowBytes;
      if (heldWeight === 0) {
        held = next;
        heldWeight = weight;
        continue;
      }
      if (comparator === L1) {
        inline.always(
          pullBackWith<l1.Slopes>(query, gradient, rowBytes, toGradient, held, heldWeight, next, weight, true),
        );
      } else {
        inline.always(
          pullBackWith<dot.Slopes>(query, gradient, rowBytes, toGradient, held, heldWeight, next, weight, true),
        );
      }
      heldWeight = 0;
    }
    if (heldWeight !== 0) pullBack(comparator, query, held, rowBytes, heldWeight, gradient, held + toGradient);
  }
}
