// A model learns a small graph by heart, errors included. One with far fewer weights can learn only the graph's
// patterns, so its scores show which facts break them.
import { aligner } from "../graph/align.js";
import { countFacts } from "../graph/graph.js";
import type { Model } from "../models/model.js";
import { runOptionsOf } from "../models/model-scorer.js";
import type { ScanOptions } from "../models/scorer.js";
import { train } from "./train.js";

/** By the most facts that each suits. In the larger graphs, the model itself is a useful judge too. */
const CRITICS = [
  { facts: 10_000, dim: 8, epochs: 30, isAlone: true },
  { facts: 50_000, dim: 16, epochs: 20, isAlone: false },
];

/** Each judge's scores of the facts that the model learnt. A large graph has no critic, which would take too long. */
export async function judgeFacts(model: Model, options: ScanOptions): Promise<Float32Array[]> {
  const { entities, relations, facts } = model;
  const size = CRITICS.find((each) => countFacts(facts) <= each.facts);
  const own = size?.isAlone ? [] : [(await model.engine()).scoreTriples(facts)];
  if (!size) return own;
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
  return [...own, (await critic.engine()).scoreTriples(aligner(model, critic)(facts))];
}
