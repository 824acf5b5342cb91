// A model learns a small graph by heart, errors included. One with far fewer weights can learn only the graph's
// patterns, so its scores show which facts break them.
import { aligner } from "../graph/align.js";
import { countFacts } from "../graph/graph.js";
import type { Model } from "../models/model.js";
import { runOptionsOf } from "../models/model-scorer.js";
import type { ScanOptions } from "../models/scorer.js";
import { train } from "./train.js";

/** By the most facts that each suits. A larger graph would take more than a few seconds. */
const CRITICS = [
  { facts: 8000, dim: 8, epochs: 30 },
  { facts: 50_000, dim: 16, epochs: 20 },
];

/** A score for each fact that the model learnt: from a critic, or in a large graph from the model itself. */
export async function criticScores(model: Model, options: ScanOptions): Promise<Float32Array> {
  const { entities, relations, facts } = model;
  const size = CRITICS.find((each) => countFacts(facts) <= each.facts);
  if (!size) return (await model.engine()).scoreTriples(facts);
  const critic = await train(
    model.platform,
    { name: "the model", entities, relations, facts },
    {
      ...runOptionsOf(options, model.options),
      dim: size.dim,
      epochs: size.epochs,
      seed: model.settings.seed,
      sameAs: false,
      onProgress: ({ fraction }) => options.onProgress?.({ stage: "checking", fraction }),
    },
  );
  return (await critic.engine()).scoreTriples(aligner(model, critic)(facts));
}
