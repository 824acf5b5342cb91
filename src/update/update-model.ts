import { InputError } from "../core/errors.js";
import { checkInteger, checkSeed } from "../core/options.js";
import { type Graph, joinFacts } from "../graph/graph.js";
import { Model } from "../models/model.js";
import { scopeForModel } from "./blank-nodes.js";
import { type ChangeCounts, planChange } from "./change.js";
import { learn, type LearnOptions } from "./learn.js";
import { recalibrate } from "./recalibrate.js";

export interface UpdateModelOptions extends LearnOptions {
  /** Facts to take out of the model. */
  retract?: Graph;
  /** With `false`, `owl:sameAs` is a relation like any other. */
  sameAs?: boolean;
  onReport?(report: UpdateModelReport): void;
}

export interface UpdateModelReport extends ChangeCounts {
  /** False where there was nothing new. The result is then the model that was given. */
  changed: boolean;
  /** Facts shown, the replayed ones included. */
  updates: number;
}

function checkUpdateOptions({ epochs, seed }: LearnOptions): void {
  checkInteger("epochs", epochs, 1, 1e6);
  checkSeed(seed);
}

/** A new model that has also learnt the graph's facts. Every index and cache is the new model's own. */
export async function updateModel(model: Model, graph: Graph | undefined, given: UpdateModelOptions = {}) {
  checkUpdateOptions(given);
  if (model.facts.length === 0) {
    throw new InputError("This model is lean: it has no facts to replay. Update the model that it was exported from.");
  }
  const options = {
    ...given,
    threads: given.threads ?? model.options.threads,
    kernels: given.kernels ?? model.options.kernels,
  };
  const change = planChange(model, scopeForModel(graph, model), scopeForModel(options.retract, model), options.sameAs);
  const { entities, relations, kept, added, retracted, heldOut, counts } = change;
  if (counts.newFacts + counts.newHeldOut + counts.newAliases + counts.renamed + counts.retractedFacts === 0) {
    options.onReport?.({ ...counts, changed: false, updates: 0 });
    return model;
  }
  if (kept.length === 0) throw new InputError("This would retract every fact of the model. Train a new one instead.");

  const { platform, settings } = model;
  const { weights, updates } =
    added.length + retracted.length > 0 ? await learn(platform, model, change, options) : { ...model, updates: 0 };
  const content = { settings, entities, relations, weights, facts: joinFacts([kept, added]), heldOut };
  const calibration = await recalibrate(model, new Model(platform, content, options));
  options.onReport?.({ ...counts, changed: true, updates });
  return new Model(platform, { ...content, calibration }, options);
}
