import type { Graph } from "../../graph/graph.js";
import type { Model } from "../../models/model.js";
import type { TrainOptions } from "../../train/options.js";
import { checkWritable } from "../files.js";
import { platform } from "../platform.js";

export type { TrainingProgress } from "../../train/options.js";
export type { TrainOptions };

/** Trains a model on the graph's facts. It needs no settings: they follow from the graph's shape. */
export async function train(graph: Graph, options: TrainOptions = {}): Promise<Model> {
  if (options.output !== undefined) await checkWritable(options.output);
  return (await import("../../train/train.js")).train(platform, graph, options);
}
