// Logit adjustment. An update shows some entities' facts far more often than their share, which would teach the model
// that they are likelier answers than they are. A boost of k adds log k to an entity's logit while training, so that the
// weights need not.
import type { Machine } from "../kernels/machine.js";
import type { Resident } from "../models/weights.js";

/** Scales the softmax weights of `count` candidates. */
export function boostCandidates(
  machine: Machine,
  { boosts, entityCount }: Resident,
  ids: number,
  count: number,
  at: number,
): void {
  const [factors, weights] = [machine.floats(boosts!, entityCount), machine.floats(at, count)];
  const entities = machine.words(ids, count);
  for (let row = 0; row < count; row++) weights[row] *= factors[entities[row]];
}

/** Raises the scores of `count` answers, which the softmax multiplies by `sharpness`. */
export function boostAnswers(
  machine: Machine,
  { boosts, entityCount }: Resident,
  ids: number,
  count: number,
  at: number,
  sharpness: number,
): void {
  const [factors, scores] = [machine.floats(boosts!, entityCount), machine.floats(at, count)];
  const entities = machine.words(ids, count);
  for (let row = 0; row < count; row++) scores[row] += machine.kernels.log(factors[entities[row]]) / sharpness;
}
