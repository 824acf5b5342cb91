import { OptionError } from "../../core/errors.js";
import type { RunOptions } from "../../core/options.js";
import type { CorpusSource } from "../../formats/corpora/read-corpus.js";
import type { Model } from "../../models/model.js";
import type { OpenFact } from "../../update/infer.js";
import type { MergeOptions } from "../../update/merge.js";
import type { UpdateModelOptions as ModelOptions } from "../../update/update-model.js";
import type { UpdateVectorsOptions as VectorsOptions } from "../../update/update-vectors.js";
import type { Vectors } from "../../vectors/vectors.js";
import { asOptionalGraph } from "../given-graphs.js";
import { platform } from "../platform.js";
import { withScratch } from "../with-scratch.js";
import type { GraphSource } from "./graphs.js";

export type { UpdateModelReport } from "../../update/update-model.js";
export type { UpdateVectorsReport } from "../../update/update-vectors.js";
export type { MergeOptions, OpenFact };

export interface UpdateModelOptions extends Omit<ModelOptions, "retract"> {
  /** Facts to take out of the model. */
  retract?: GraphSource;
}

export interface UpdateVectorsOptions extends Omit<VectorsOptions, "graph"> {
  /** New facts about the entities. */
  graph?: GraphSource;
}

/** A model that has also learnt these facts, with any new entities and relations. To retract only, pass `[]`. */
export async function updateModel(model: Model, facts: GraphSource, options: UpdateModelOptions = {}): Promise<Model> {
  if (!model?.weights) throw new OptionError("updateModel takes a graph model. For vectors, use updateVectors.");
  const { updateModel } = await import("../../update/update-model.js");
  const [graph, retract] = [await asOptionalGraph(facts, options), await asOptionalGraph(options.retract, options)];
  return updateModel(model, graph, { ...options, retract });
}

/** A vector for an entity that the model lacks, from its facts: `{ relation, tail }` or `{ head, relation }`. */
export async function inferVector(model: Model, facts: readonly OpenFact[], options: RunOptions = {}) {
  if (!model?.weights) throw new OptionError("inferVector takes a graph model. For vectors, use updateVectors.");
  return (await import("../../update/infer.js")).inferVector(model, facts, options);
}

/** Accumulated vectors that also hold these documents. For facts alone, pass `[]` and a `graph`. */
export async function updateVectors(vectors: Vectors, corpus: CorpusSource, options: UpdateVectorsOptions = {}) {
  if (!vectors?.rows) throw new OptionError("updateVectors takes vectors. For a graph model, use updateModel.");
  const { updateVectors } = await import("../../update/update-vectors.js");
  const graph = await asOptionalGraph(options.graph, options);
  return withScratch((scratch) => updateVectors(platform, vectors, corpus, { ...options, graph }, scratch));
}

/** Joins vectors that were accumulated apart with the same settings. The first one's labels keep their ids. */
export async function mergeVectors(shards: readonly Vectors[], options: MergeOptions = {}): Promise<Vectors> {
  if (!Array.isArray(shards) || !shards.every((shard) => shard?.rows)) {
    throw new OptionError("mergeVectors takes a list of vectors. For a graph model, use updateModel.");
  }
  return (await import("../../update/merge.js")).mergeVectors(platform, shards, options);
}
