import type { Classification, ClassifyOptions } from "../../evaluate/classify.js";
import type { GraphSource } from "../../formats/graphs/read-graph.js";
import type { Rows } from "../../graph/graph.js";
import type { DiscoverOptions, Discovery } from "../../models/discover.js";
import type { Model } from "../../models/model.js";
import type { TuneOptions as Options, Tuning } from "../../train/tune.js";
import { type GraphsAmong, withGraphs } from "../given-graphs.js";
import { platform } from "../platform.js";

export type { Measure } from "../../evaluate/classify.js";
export type { Trial } from "../../train/tune.js";
export type { Classification, ClassifyOptions, DiscoverOptions, Discovery, Tuning };
export type TuneOptions = GraphsAmong<Options>;

/** Calls each labelled triple true or false, by a threshold for each relation that `valid` sets, and counts the right calls. */
export async function classify(model: Model, labelled: Rows, options: ClassifyOptions): Promise<Classification> {
  return (await import("../../evaluate/classify.js")).classify(model, labelled, options);
}

/** The likeliest facts that the model's graph lacks or, with `doubtful`, the least likely that it has. */
export async function discover(model: Model, options: DiscoverOptions = {}): Promise<Discovery[]> {
  const judge = async () => (await import("../../train/critic.js")).judgeFacts(model, options);
  return (await import("../../models/discover.js")).discover(model, options, judge);
}

/** Searches models and settings within a time budget, judged on validation facts. Its `settings` are for `train`. */
export async function tune(graph: GraphSource, options: TuneOptions = {}): Promise<Tuning> {
  return (await import("../../train/tune.js")).tune(platform, ...(await withGraphs(graph, options)));
}
