// How a query is compared with a candidate. Higher scores are better.
import { LANE_BYTES, add, loadLane, loadNext, splat, storeLane, storeNext } from "../lanes";
import { padded } from "../rows";
import * as dot from "./dot";
import * as l1 from "./l1";

const L1 = 0;

/** The exact score. Every ranking and every reported score comes from here. */
export function score(comparator: i32, query: usize, candidate: usize, rowBytes: usize): f32 {
  return comparator === L1 ? l1.score(query, candidate, rowBytes) : dot.score(query, candidate, rowBytes);
}

function pullBackWith<Slopes>(
  query: usize,
  candidate: usize,
  rowBytes: usize,
  weight: f32,
  queryGradient: usize,
  candidateGradient: usize,
): void {
  const slopes = changetype<Slopes>(0);
  const size = splat(weight);
  const end = query + rowBytes;
  do {
    const near = loadLane(query);
    const far = loadNext<Lane>(query);
    const nearPull = slopes.ofQuery(size, near, loadLane(candidate));
    const farPull = slopes.ofQuery(size, far, loadNext<Lane>(candidate));
    storeLane(queryGradient, add(loadLane(queryGradient), nearPull));
    storeNext(queryGradient, add(loadNext<Lane>(queryGradient), farPull));
    storeLane(candidateGradient, slopes.addToCandidate(loadLane(candidateGradient), size, near, nearPull));
    storeNext(candidateGradient, slopes.addToCandidate(loadNext<Lane>(candidateGradient), size, far, farPull));
    query += 2 * LANE_BYTES;
    candidate += 2 * LANE_BYTES;
    queryGradient += 2 * LANE_BYTES;
    candidateGradient += 2 * LANE_BYTES;
  } while (query < end);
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
  if (comparator === L1) pullBackWith<l1.Slopes>(query, candidate, rowBytes, weight, queryGradient, candidateGradient);
  else pullBackWith<dot.Slopes>(query, candidate, rowBytes, weight, queryGradient, candidateGradient);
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
  for (let query: usize = 0; query < queryCount * rowBytes; query += rowBytes) {
    for (const end = picks + 8 * samples; picks < end; picks += 8) {
      const weight = load<f32>(picks, 4);
      if (weight === 0) continue;
      const at = load<u32>(picks) * rowBytes;
      pullBack(
        comparator,
        queries + query,
        candidates + at,
        rowBytes,
        weight,
        queryGradients + query,
        candidateGradients + at,
      );
    }
  }
}
