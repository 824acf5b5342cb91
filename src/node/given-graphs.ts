// Where a call takes a graph, it also takes whatever `readGraph` does.
import type { GraphSource } from "../formats/read-graph.js";
import { type Graph, isGraph } from "../graph/graph.js";
import { readGraph } from "./api/graphs.js";

export type GraphsAmong<Options> = Omit<Options, "valid"> & {
  /** Validation facts, in place of the graph's own. They are not trained on. */
  valid?: GraphSource;
};

/** A call's graph and options, with the graph and `valid` read. */
export async function withGraphs<Options extends { valid?: GraphSource; signal?: AbortSignal }>(
  source: GraphSource,
  options: Options,
): Promise<[Graph, Omit<Options, "valid"> & { valid?: Graph }]> {
  const read = (given: GraphSource) => (isGraph(given) ? given : readGraph(given, { signal: options.signal }));
  const graph = await read(source);
  return [graph, { ...options, valid: options.valid === undefined ? undefined : await read(options.valid) }];
}
