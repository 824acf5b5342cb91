import type { Source } from "../../core/io.js";
import type { CorpusSource } from "../../formats/corpora/read-corpus.js";
import type { GraphSource } from "../../formats/graphs/read-graph.js";
import type { RefineOptions } from "../../indexing/refine/options.js";
import type { RefineReport } from "../../indexing/refine/refine.js";
import type { SettingsOptions } from "../../indexing/settings.js";
import type { CorpusTuneOptions, CorpusTuning } from "../../indexing/tune.js";
import { asOptionalGraph } from "../given-graphs.js";
import { openVectors } from "../given-vectors.js";
import { platform } from "../platform.js";
import { withScratch } from "../with-scratch.js";
import type { LoadVectorsOptions, Vectors, VectorsSource } from "./vectors.js";

export type { MapName } from "../../indexing/refine/options.js";
export type { CorpusTrial } from "../../indexing/tune.js";
export type { CorpusTuneOptions, CorpusTuning, RefineOptions, RefineReport };

type WithGraphSource<Options> = Omit<Options, "graph"> & { graph?: GraphSource };

/** Maps vectors so that their cosines fit link relatedness. Where no map validates better, they come back as they were. */
export async function refine(
  from: VectorsSource,
  options: WithGraphSource<RefineOptions> & LoadVectorsOptions = {},
): Promise<{ vectors: Vectors; report: RefineReport }> {
  (await import("../../indexing/refine/options.js")).checkRefinement(options);
  const { refine } = await import("../../indexing/refine/refine.js");
  return refine(platform, await openVectors(from, options), {
    ...options,
    graph: await asOptionalGraph(options.graph, options),
  });
}

/** Learns position weights and searches source weights on a corpus with links. Its `settings` are for `accumulate`. */
export async function tuneCorpus(
  corpus: CorpusSource,
  options: WithGraphSource<CorpusTuneOptions> = {},
): Promise<CorpusTuning> {
  const { checkCorpusTuning, tuneCorpus } = await import("../../indexing/tune.js");
  checkCorpusTuning(options);
  const graph = await asOptionalGraph(options.graph, options);
  return withScratch((scratch) => tuneCorpus(platform, corpus, { ...options, graph }, scratch));
}

/** The settings in the JSON that `kbvec tune` wrote for a corpus. */
export async function readCorpusSettings(source: Source): Promise<SettingsOptions> {
  return (await import("../../indexing/read-settings.js")).readCorpusSettings(platform, source);
}
