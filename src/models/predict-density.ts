import { indices } from "../core/arrays.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { Field, loadDirection, planField, planFieldScratch, RelationFacts } from "./density.js";
import { highest } from "./highest.js";
import { requireFacts } from "./lean.js";
import type { Model } from "./model.js";
import type { Predictor, Ranked } from "./predict.js";
import type { Query } from "./question.js";
import type { ScanOptions } from "./scorer.js";
import { shapeOf } from "./store.js";
import { logDensitiesOf, logSumExp } from "./support.js";
import { planWeights, putWeights } from "./weights.js";

/** Gives the field of any direction, which lasts until another is asked for. */
type Fields = (direction: number) => Field;

const started = new WeakMap<Model, Promise<Fields>>();

async function startFields(model: Model): Promise<Fields> {
  const facts = new RelationFacts(model.facts, model.relations.size);
  const layout = new Layout("The density", "Train the model with a smaller --dim.");
  const resident = planWeights(layout, shapeOf(model));
  const plan = planField(layout, resident, facts.most);
  const scratch = planFieldScratch(layout, resident, facts.most);
  const machine = await Machine.start(layout, model.options);
  putWeights(machine, resident, model.weights);
  let field: Field | undefined;
  return (direction) => {
    if (field?.loaded.direction === direction) return field;
    field = undefined;
    const next = new Field(machine, plan, scratch, loadDirection(machine, plan, facts.of(direction >> 1), direction));
    next.move();
    return (field = next);
  };
}

function rank(predictor: Predictor, query: Query, candidates: Uint32Array, densities: Float32Array): Ranked[] {
  const { top } = predictor;
  const total = logSumExp(densities);
  const isShowable = predictor.showable(query);
  const shown = densities.map((density, at) => (isShowable(candidates[at]) ? density : -Infinity));
  const best: Ranked[] = Array.from(highest(shown, top), (at) => ({
    id: candidates[at],
    score: densities[at],
    probability: Math.exp(densities[at] - total),
    supported: true,
  }));
  if (best.length === top) return best;

  const scores = predictor.scoresOf(query, candidates);
  const others = scores.map((score, at) =>
    densities[at] === -Infinity && isShowable(candidates[at]) ? score : -Infinity,
  );
  const rest = Array.from(highest(others, top - best.length));
  // The model's scores are lowered as one to lie below every density, so that a higher score stays better.
  const shift = best.length > 0 ? best.at(-1)!.score - 1 - scores[rest[0]] : 0;
  // Where no candidate has a density to share out, their softmax stands in.
  const mass = total === -Infinity ? logSumExp(scores) : Infinity;
  return best.concat(
    rest.map((at) => ({
      id: candidates[at],
      score: scores[at] + shift,
      probability: Math.exp(scores[at] - mass),
      supported: false,
    })),
  );
}

/** Each query's best candidates by density. Those with no support come last, in the model's own order. */
export async function bestByDensity(predictor: Predictor, queries: Query[], options: ScanOptions): Promise<Ranked[][]> {
  const { model, engine, calibration } = predictor;
  const { variance = calibration.variance } = predictor.options;
  requireFacts(model.facts, "the density");
  const fields = await started.getOrInsertComputed(model, startFields);
  const ranked: Ranked[][] = Array.from({ length: queries.length });
  const order = indices(queries.length).sort((a, b) => queries[a].direction - queries[b].direction);
  for (const [done, at] of order.entries()) {
    options.signal?.throwIfAborted();
    options.onProgress?.({ stage: "ranking", fraction: done / queries.length });
    const query = queries[at];
    const candidates = predictor.candidatesOf(query);
    const densities = query.asksRelation
      ? Float32Array.from(logDensitiesOf(model, engine, query.triples(candidates), variance))
      : fields(query.direction).logDensities(query.anchor, candidates, variance);
    ranked[at] = rank(predictor, query, candidates, densities);
    if (done + 1 < queries.length) await model.platform.pause();
  }
  return ranked;
}
