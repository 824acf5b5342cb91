// Softmax cross-entropy over sampled negatives, with a sampled gradient.
import { exp2 } from "./exponential";
import {
  GROUP_BYTES,
  LANE_BYTES,
  add,
  broadcast,
  drop,
  equalWords,
  foldLargest,
  larger,
  loadLane,
  loadNext,
  mul,
  or,
  splat,
  storeLane,
  sub,
  zero,
} from "./lanes";
import { fraction } from "./noise";

function largest(scores: usize, bytes: usize, least: f32): f32 {
  let most = splat(least);
  for (let at = scores; at < scores + bytes; at += 2 * LANE_BYTES) {
    most = larger(most, larger(loadLane(at), loadNext<Lane>(at)));
  }
  return foldLargest(least, most);
}

/**
 * Replaces each score with a running sum of weight · 2^(scale · (score − top)), kept apart for each of a group's four
 * positions. Candidates that are the query's answer or its own entity add nothing.
 */
function accumulateMass(
  scores: usize,
  bytes: usize,
  top: f32,
  scale: f32,
  weights: usize,
  ids: usize,
  answerId: usize,
  anchorId: usize,
): void {
  for (let at: usize = 0; at < bytes; at += LANE_BYTES) {
    storeLane(scores + at, exp2(mul(sub(loadLane(scores + at), splat(top)), splat(scale))));
  }
  const answer = broadcast<Words>(answerId);
  const anchor = broadcast<Words>(anchorId);
  for (let first: usize = 0; first < GROUP_BYTES; first += LANE_BYTES) {
    let sum = zero();
    for (let at = first; at < bytes; at += GROUP_BYTES) {
      const id = load<Words>(ids + at);
      const mass = mul(loadLane(scores + at), loadLane(weights + at));
      sum = add(sum, drop(mass, or(equalWords(id, answer), equalWords(id, anchor))));
      storeLane(scores + at, sum);
    }
  }
}

/** The index of the candidate at which the running sums, laid end to end, pass `point`. */
function candidateAt(sums: usize, bytes: usize, point: f32): u32 {
  const totals = sums + bytes - GROUP_BYTES;
  let position: usize = 0;
  while (position < 12 && point >= load<f32>(totals + position)) {
    point -= load<f32>(totals + position);
    position += 4;
  }
  let at = sums + position;
  for (let groups = bytes / GROUP_BYTES; groups > 1;) {
    const half = groups / 2;
    // Arithmetic in place of a branch, which would be mispredicted half the time.
    at += (half * GROUP_BYTES) & -usize(load<f32>(at + (half - 1) * GROUP_BYTES) <= point);
    groups -= half;
  }
  return u32((at - sums) / 4);
}

/** Systematic sampling: evenly spaced points from one random offset, each worth `weight`. Repeats are merged. */
function pick(sums: usize, bytes: usize, mass: f32, offset: f32, samples: usize, weight: f32, picks: usize): void {
  const spacing = mass / f32(samples);
  let previous: u32 = 0xffffffff;
  let merged: f32 = 0;
  for (let sample: usize = 0; sample < samples; sample++, picks += 8) {
    const candidate = candidateAt(sums, bytes, (f32(sample) + offset) * spacing);
    if (candidate === previous) store<f32>(picks - 4, 0);
    else merged = 0;
    merged += weight;
    store<u32>(picks, candidate);
    store<f32>(picks, merged, 4);
    previous = candidate;
  }
}

/**
 * The summed loss −log(e^answer / (e^answer + e^own + Σ weight · e^candidate)), every score times `sharpness`.
 *
 * `scores` has a row of `candidateCount` (a multiple of eight) for each query, and is overwritten. `answerScores` and
 * `ownScores` are replaced by their gradients. `picks` gets `samples` pairs of index and gradient for each query, whose
 * expectation is the gradient of the row.
 */
export function softmaxLoss(
  scores: usize,
  queryCount: usize,
  candidateCount: usize,
  weights: usize,
  candidateIds: usize,
  answerIds: usize,
  anchorIds: usize,
  answerScores: usize,
  ownScores: usize,
  sharpness: f32,
  samples: usize,
  key: i32,
  picks: usize,
): f32 {
  const bytes: usize = 4 * candidateCount;
  let loss: f32 = 0;
  for (let at: usize = 0; at < 4 * queryCount; at += 4, scores += bytes, picks += 8 * samples) {
    const answerScore = load<f32>(answerScores + at);
    const isLoop = load<u32>(answerIds + at) === load<u32>(anchorIds + at);
    const ownScore = isLoop ? f32(-Infinity) : load<f32>(ownScores + at);
    const top = largest(scores, bytes, max(answerScore, ownScore));
    accumulateMass(scores, bytes, top, sharpness * Mathf.LOG2E, weights, candidateIds, answerIds + at, anchorIds + at);

    const totals = scores + bytes - GROUP_BYTES;
    const negatives = load<f32>(totals) + load<f32>(totals, 4) + load<f32>(totals, 8) + load<f32>(totals, 12);
    const answerLogit = sharpness * (answerScore - top);
    const own = Mathf.exp(sharpness * (ownScore - top));
    const total = Mathf.exp(answerLogit) + own + negatives;
    loss += Mathf.log(total) - answerLogit;

    const unit = sharpness / total;
    // A share this small is not worth a pass over the rows.
    const ownShare = own > 1e-4 * (own + negatives) ? own : 0;
    store<f32>(answerScores + at, -(ownShare + negatives) * unit);
    store<f32>(ownScores + at, ownShare * unit);
    pick(scores, bytes, negatives, fraction(key, i32(at)), samples, (negatives * unit) / f32(samples), picks);
  }
  return loss;
}
