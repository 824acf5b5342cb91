import type { Source } from "../../core/io.js";
import type { GraphSource } from "../../formats/graphs/read-graph.js";
import type { Model } from "../../models/model.js";
import type { Settings } from "../../models/settings.js";
import type { TrainOptions as Options } from "../../train/options.js";
import { type ClusterOptions, withCluster } from "../cluster.js";
import { checkWritable } from "../files.js";
import { type GraphsAmong, withGraphs } from "../given-graphs.js";
import { platform } from "../platform.js";

export type { TrainingProgress } from "../../train/options.js";
export type TrainOptions = Omit<GraphsAmong<Options>, "cluster"> & ClusterOptions;

/** Trains a model on the graph's facts. It needs no settings: they follow from the graph's shape. */
export async function train(graph: GraphSource, options: TrainOptions = {}): Promise<Model> {
  if (options.output !== undefined) await checkWritable(options.output);
  const { train } = await import("../../train/train.js");
  return withCluster(options, async (cluster) =>
    train(platform, ...(await withGraphs(graph, { ...options, cluster }))),
  );
}

/** The settings of a stored model or a JSON file, for `train`. */
export async function readSettings(source: Source): Promise<Partial<Settings>> {
  return (await import("../../train/read-settings.js")).readSettings(platform, source);
}
