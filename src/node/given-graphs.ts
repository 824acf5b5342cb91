// Where a call takes a graph, it also takes whatever `readGraph` does.
import type { GraphSource, ReadOptions } from "../formats/graphs/read-graph.js";
import { type Graph, isGraph } from "../graph/graph.js";
import { readGraph } from "./api/graphs.js";

export type GraphsAmong<Options> = Omit<Options, "valid"> & {
  /** Validation facts, in place of the graph's own. They are not trained on. */
  valid?: GraphSource;
};

/** What a call's own options say about reading. Its `format`, if it has one, is a corpus's. */
type Reading = Pick<ReadOptions, "encoding" | "skipBadLines" | "signal">;

export async function asGraph(source: GraphSource, { encoding, skipBadLines, signal }: Reading): Promise<Graph> {
  return isGraph(source) ? source : readGraph(source, { encoding, skipBadLines, signal });
}

/** Undefined for a source that is left out, or an empty list. */
export async function asOptionalGraph(source: GraphSource | undefined, options: Reading): Promise<Graph | undefined> {
  return source === undefined || (Array.isArray(source) && source.length === 0) ? undefined : asGraph(source, options);
}

/** A call's graph and options, with the graph and `valid` read. */
export async function withGraphs<Options extends { valid?: GraphSource; signal?: AbortSignal }>(
  source: GraphSource,
  options: Options,
): Promise<[Graph, Omit<Options, "valid"> & { valid?: Graph }]> {
  const graph = await asGraph(source, options);
  return [
    graph,
    { ...options, valid: options.valid === undefined ? undefined : await asGraph(options.valid, options) },
  ];
}
