// Softmax cross-entropy over sampled negatives, with a sampled gradient.
import { exp2 } from "./exponential";
import {
  GROUP_BYTES,
  LANE_BYTES,
  add,
  broadcast,
  drop,
  equalWords,
  loadLane,
  mul,
  or,
  splat,
  storeLane,
  sub,
  zero,
} from "./lanes";
import { fraction } from "./noise";
import { largest } from "./rows";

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
  const answer = broadcast<Words>(answerId);
  const anchor = broadcast<Words>(anchorId);
  const tops = splat(top);
  const scales = splat(scale);
  let first: usize = 0;
  do {
    let sum = zero();
    let at = first;
    do {
      const id = load<Words>(ids + at);
      const power = exp2(mul(sub(loadLane(scores + at), tops), scales));
      const mass = mul(power, loadLane(weights + at));
      sum = add(sum, drop(mass, or(equalWords(id, answer), equalWords(id, anchor))));
      storeLane(scores + at, sum);
    } while ((at += GROUP_BYTES) < bytes);
  } while ((first += LANE_BYTES) < GROUP_BYTES);
}

/** The index of the candidate at which the running sums, laid end to end, pass `point`. */
function candidateAt(sums: usize, bytes: usize, point: f32): u32 {
  const totals = sums + bytes - GROUP_BYTES;
  // Arithmetic in place of branches, which would be mispredicted half the time. Floats that are not negative are in
  // the order of their bits.
  let position: usize = 0;
  for (let left = 3; left > 0; left--) {
    const total = load<i32>(totals + position);
    const passes = -i32(reinterpret<i32>(point) >= total);
    point -= reinterpret<f32>(total & passes);
    position += 4 & passes;
  }
  const bits = reinterpret<i32>(point);
  let at = sums + position;
  for (let left = bytes; left > GROUP_BYTES;) {
    const half = (left / 2) & -GROUP_BYTES;
    at = select(at + half, at, load<i32>(at + half - GROUP_BYTES) <= bits);
    left -= half;
  }
  return u32((at - sums) / 4);
}

/** Systematic sampling: evenly spaced points from one random offset, each worth `weight`. Repeats are merged. */
function pick(sums: usize, bytes: usize, mass: f32, offset: f32, samples: usize, weight: f32, picks: usize): void {
  const spacing = mass / f32(samples);
  let previous: u32 = 0xffffffff;
  let merged: f32 = 0;
  let sample: f32 = 0;
  const end = picks + 8 * samples;
  do {
    const candidate = candidateAt(sums, bytes, (sample++ + offset) * spacing);
    if (candidate === previous) store<f32>(picks - 4, 0);
    else merged = 0;
    merged += weight;
    store<u32>(picks, candidate);
    store<f32>(picks, merged, 4);
    previous = candidate;
  } while ((picks += 8) < end);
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
