// A model's calibration after an update.
import { indices } from "../core/arrays.js";
import { Random } from "../core/random.js";
import { countFacts, countUses } from "../graph/graph.js";
import { calibrate, LEAST_HELD_OUT } from "../models/calibrate.js";
import type { Calibration } from "../models/calibration.js";
import type { Model } from "../models/model.js";

/** Random pairs of entities that each relation is measured by. */
const PROBES = 64;

/** The mean and the deviation of each relation's scores, on the same pairs of the first `entityCount` entities. */
async function measure(model: Model, entityCount: number) {
  const random = new Random(entityCount);
  const triples = indices(3 * PROBES * model.relations.size).map((at) =>
    at % 3 === 1 ? Math.floor(at / (3 * PROBES)) : random.below(entityCount),
  );
  const scores = (await model.engine()).scoreTriples(triples);
  return Array.from(indices(model.relations.size), (relation) => {
    const own = scores.subarray(PROBES * relation, PROBES * (relation + 1));
    const mean = own.reduce((sum, score) => sum + score, 0) / PROBES;
    const variance = own.reduce((sum, score) => sum + (score - mean) * (score - mean), 0) / PROBES;
    // Knots must stay apart in float32.
    return { mean, deviation: Math.max(Math.sqrt(variance) || 1, 1e-4 * Math.abs(mean)) };
  });
}

/** Each old curve moves and stretches as its relation's scores did. A new relation gets the mean of the old curves. */
async function carryOver(old: Model, calibration: Calibration, grown: Model, relationFacts: Uint32Array) {
  const [before, after] = [await measure(old, old.entities.size), await measure(grown, old.entities.size)];
  const knots = calibration.scores.length / before.length;
  const standard = Array.from(calibration.scores, (score, at) => {
    const { mean, deviation } = before[Math.floor(at / knots)];
    return (score - mean) / deviation;
  });
  const extended = (values: ArrayLike<number>) => {
    const means = Array.from(indices(knots), (knot) =>
      before.reduce((sum, _, relation) => sum + values[relation * knots + knot] / before.length, 0),
    );
    return Float64Array.from({ length: after.length * knots }, (_, at) => values[at] ?? means[at % knots]);
  };
  const scores = Float32Array.from(extended(standard), (value, at) => {
    const { mean, deviation } = after[Math.floor(at / knots)];
    return mean + deviation * value;
  });
  return { ...calibration, scores, logOdds: Float32Array.from(extended(calibration.logOdds)), relationFacts };
}

/**
 * Fits the calibration again. A model that has since learnt the facts that it was calibrated on has none left that
 * would show how unseen facts score, so it carries its curves over.
 */
export async function recalibrate(old: Model, grown: Model): Promise<Calibration> {
  if (old.calibration?.basis !== "held-out" || countFacts(grown.heldOut) >= LEAST_HELD_OUT) {
    return calibrate(await grown.engine(), grown);
  }
  const { relations } = countUses(grown.facts, grown.entities.size, grown.relations.size);
  return carryOver(old, old.calibration, grown, relations);
}
