import type { Source } from "../../core/io.js";
import type { CorpusSource } from "../../formats/read-corpus.js";
import type { GraphSource, ReadGraphOptions } from "../../formats/read-graph.js";
import { isGraph } from "../../graph/graph.js";
import type { RefineOptions } from "../../indexing/refine/options.js";
import type { RefineReport } from "../../indexing/refine/refine.js";
import type { SettingsOptions } from "../../indexing/settings.js";
import type { CorpusTuneOptions, CorpusTuning } from "../../indexing/tune.js";
import { platform } from "../platform.js";
import { readGraph } from "./graphs.js";
import { type LoadVectorsOptions, openVectors, type Vectors, type VectorsSource } from "./vectors.js";

export type { MapName } from "../../indexing/refine/options.js";
export type { CorpusTrial } from "../../indexing/tune.js";
export type { CorpusTuneOptions, CorpusTuning, RefineOptions, RefineReport };

type WithGraphSource<Options> = Omit<Options, "graph"> & { graph?: GraphSource };

async function graphOf({ graph, encoding, skipBadLines, signal }: WithGraphSource<ReadGraphOptions>) {
  return graph === undefined || isGraph(graph) ? graph : readGraph(graph, { encoding, skipBadLines, signal });
}

/** Maps vectors so that their cosines fit link relatedness. Where no map validates better, they come back as they were. */
export async function refine(
  from: VectorsSource,
  options: WithGraphSource<RefineOptions> & LoadVectorsOptions = {},
): Promise<{ vectors: Vectors; report: RefineReport }> {
  (await import("../../indexing/refine/options.js")).checkRefinement(options);
  const { refine } = await import("../../indexing/refine/refine.js");
  return refine(platform, await openVectors(from, options), { ...options, graph: await graphOf(options) });
}

/** Learns position weights and searches source weights on a corpus with links. Its `settings` are for `accumulate`. */
export async function tuneCorpus(
  corpus: CorpusSource,
  options: WithGraphSource<CorpusTuneOptions> = {},
): Promise<CorpusTuning> {
  const [{ checkCorpusTuning, tuneCorpus }, { ScratchFile }] = await Promise.all([
    import("../../indexing/tune.js"),
    import("../scratch.js"),
  ]);
  checkCorpusTuning(options);
  const graph = await graphOf({ ...options, format: undefined });
  const scratch = new ScratchFile();
  return tuneCorpus(platform, corpus, { ...options, graph }, scratch).finally(() => scratch.close());
}

/** The settings in the JSON that `kbvec tune` wrote for a corpus. */
export async function readCorpusSettings(source: Source): Promise<SettingsOptions> {
  return (await import("../../indexing/read-settings.js")).readCorpusSettings(platform, source);
}
