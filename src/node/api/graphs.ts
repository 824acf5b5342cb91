import type { Source } from "../../core/io.js";
import type { GraphSource, ReadGraphOptions, ReadOptions, ReadRowsOptions } from "../../formats/read-graph.js";
import type { QueryRow } from "../../formats/read-lists.js";
import type { Graph, Rows } from "../../graph/graph.js";
import { files } from "../files.js";

export type { Labels } from "../../core/labels.js";
export type { Columns } from "../../formats/columns.js";
export type { GraphFormat } from "../../formats/graph-formats.js";
export type { FilterOptions } from "../../graph/filter.js";
export type { Facts, ReadReport, Triple } from "../../graph/graph.js";
export type { Graph, GraphSource, QueryRow, ReadGraphOptions, ReadOptions, ReadRowsOptions, Rows };

const BUILT_IN = "wordnet";

const readWordnet = async () => (await import("../wordnet.js")).readWordnet();

/** The source with the built-in graph in place of its name. */
async function withBuiltIn(source: GraphSource): Promise<GraphSource> {
  if (source === BUILT_IN) return readWordnet();
  if (!Array.isArray(source) || !source.includes(BUILT_IN)) return source;
  return Promise.all(source.map((one) => (one === BUILT_IN ? readWordnet() : one)));
}

/**
 * Reads the distinct true facts of a file, a folder of splits, a URL, a `File`, a stream, an array of triples, or a
 * list of those. `"wordnet"` is the built-in graph.
 */
export async function readGraph(source: GraphSource, options: ReadGraphOptions = {}): Promise<Graph> {
  const { readGraph } = await import("../../formats/read-graph.js");
  return readGraph(files, await withBuiltIn(source), options);
}

/** Reads triples as they were given: in order, with repeats, and with false rows. Of a folder, its test split. */
export async function readRows(source: GraphSource, options: ReadRowsOptions = {}): Promise<Rows> {
  const { readRows } = await import("../../formats/read-graph.js");
  return readRows(files, await withBuiltIn(source), options);
}

/** Reads rows like those of a graph, in each of which one cell is empty or `?`. */
export async function readQueries(
  source: Source,
  options: Pick<ReadOptions, "encoding" | "delimiter" | "columns" | "signal"> = {},
): Promise<QueryRow[]> {
  return (await import("../../formats/read-lists.js")).readQueries(files, source, options);
}

/** Reads one label a line, such as the candidates of a prediction. */
export async function readLabelList(
  source: Source,
  options: Pick<ReadOptions, "encoding" | "delimiter" | "signal"> = {},
): Promise<string[]> {
  return (await import("../../formats/read-lists.js")).readLabelList(files, source, options);
}
