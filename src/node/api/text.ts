import type { CorpusOptions, CorpusSource } from "../../formats/corpora/read-corpus.js";
import type { GraphSource } from "../../formats/graphs/read-graph.js";
import type { AccumulateOptions as Options } from "../../indexing/accumulate.js";
import type { Page } from "../../text/document.js";
import type { Vectors } from "../../vectors/vectors.js";
import { type ClusterOptions, withCluster } from "../cluster.js";
import { checkWritable } from "../files.js";
import { asOptionalGraph } from "../given-graphs.js";
import { platform } from "../platform.js";
import { withScratch } from "../with-scratch.js";

export type { CorpusFormat } from "../../formats/corpora/corpus-formats.js";
export type { AccumulateReport } from "../../indexing/accumulate.js";
export type { PairSource } from "../../formats/sets/class-pairs.js";
export type { Method, Settings as AccumulateSettings, SourceName } from "../../indexing/settings.js";
export type { Document, Link, Redirect } from "../../text/document.js";
export { type Token, tokenize } from "../../text/tokens.js";
export type { CorpusOptions, CorpusSource, Page };

export interface AccumulateOptions extends Omit<Options, "graph" | "cluster">, ClusterOptions {
  /** Facts about the entities. Of a folder of splits, only the training facts are used. */
  graph?: GraphSource;
}

/**
 * Vectors for words, entities, classes and properties in one space, by random vector accumulation. The corpus is a
 * MediaWiki dump, JSON lines, plain text, a folder of those, documents, or a list. For a graph alone, pass `[]`.
 */
export async function accumulate(corpus: CorpusSource, options: AccumulateOptions = {}): Promise<Vectors> {
  const [{ accumulate }, { resolveSettings }, { checkPlacing }] = await Promise.all([
    import("../../indexing/accumulate.js"),
    import("../../indexing/settings.js"),
    import("../../indexing/placing.js"),
  ]);
  // A wrong option should not wait for a large graph to be read.
  resolveSettings(options);
  checkPlacing(options);
  if (options.output !== undefined) await checkWritable(options.output);
  return withCluster(options, async (cluster) => {
    const graph = await asOptionalGraph(options.graph, options);
    return withScratch((scratch) => accumulate(platform, corpus, { ...options, graph, cluster }, scratch));
  });
}

/** The documents and redirects of a corpus, one at a time. Links name their targets as written, before redirects. */
export async function* readCorpus(corpus: CorpusSource, options: CorpusOptions = {}): AsyncGenerator<Page> {
  const { CorpusReader } = await import("../../formats/corpora/read-corpus.js");
  yield* new CorpusReader(platform, options).pages(corpus);
}
