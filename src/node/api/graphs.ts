import type { Source, Target } from "../../core/io.js";
import { BUILT_IN } from "../../formats/graphs/graph-formats.js";
import type { GraphSource, ReadOptions, ReadRowsOptions } from "../../formats/graphs/read-graph.js";
import type { ReadSourcesOptions as ReadGraphOptions } from "../../formats/graphs/read-sources.js";
import type { FactOptions } from "../../formats/graphs/write-graph.js";
import type { QueryRow } from "../../formats/tables/read-lists.js";
import type { Audit } from "../../graph/audit.js";
import { type Graph, isGraph, type Rows } from "../../graph/graph.js";
import type { SplitOptions } from "../../graph/split.js";
import { files } from "../files.js";

export type { Labels } from "../../core/labels.js";
export type { Columns } from "../../formats/tables/columns.js";
export type { SplitFiles } from "../../formats/graphs/split-folder.js";
export type { GraphFormat } from "../../formats/graphs/graph-formats.js";
export type { FactFormat } from "../../formats/graphs/write-graph.js";
export type { RelationRule, SplitAudit } from "../../graph/audit.js";
export type { FilterOptions } from "../../graph/filter.js";
export type { Facts, ReadReport, Triple } from "../../graph/graph.js";
export type { Audit, FactOptions, SplitOptions };
export type { Graph, GraphSource, QueryRow, ReadGraphOptions, ReadOptions, ReadRowsOptions, Rows };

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
  const { readSources } = await import("../../formats/graphs/read-sources.js");
  return readSources(files, await withBuiltIn(source), options);
}

/** Reads triples as they were given: in order, with repeats, and with false rows. Of a folder, its test split. */
export async function readRows(source: GraphSource, options: ReadRowsOptions = {}): Promise<Rows> {
  const { readRows } = await import("../../formats/graphs/read-graph.js");
  return readRows(files, await withBuiltIn(source), options);
}

/** Reads rows like those of a graph, in each of which one cell is empty or `?`. */
export async function readQueries(
  source: Source,
  options: Pick<ReadOptions, "encoding" | "delimiter" | "columns" | "signal"> = {},
): Promise<QueryRow[]> {
  return (await import("../../formats/tables/read-lists.js")).readQueries(files, source, options);
}

/** Reads one label a line, such as the candidates of a prediction. */
export async function readLabelList(
  source: Source,
  options: Pick<ReadOptions, "encoding" | "delimiter" | "signal"> = {},
): Promise<string[]> {
  return (await import("../../formats/tables/read-lists.js")).readLabelList(files, source, options);
}

const asGraph = (source: GraphSource) => (isGraph(source) ? source : readGraph(source));

/** Splits all of a graph's facts afresh, by the seed. Every entity and relation stays in training. */
export async function splitGraph(source: GraphSource, options: SplitOptions = {}): Promise<Graph> {
  const { splitGraph, checkSplitOptions } = await import("../../graph/split.js");
  checkSplitOptions(options);
  return splitGraph(await asGraph(source), options);
}

/** Finds duplicates, unseen labels, and held-out facts that a rule can read off the training facts. */
export async function auditGraph(source: GraphSource): Promise<Audit> {
  return (await import("../../graph/audit.js")).auditGraph(await asGraph(source));
}

/** Writes the facts of all splits to one file. A path's ending picks the format, and `.gz` compresses it. */
export async function writeGraph(graph: Graph, target: Target, options: FactOptions = {}): Promise<void> {
  return (await import("../../formats/graphs/write-graph.js")).writeGraph(files, graph, target, options);
}

/**
 * Writes a folder of splits that reads back as this graph, and gives the files' paths. The folder must be new or
 * empty, and gets no file until all are whole. They are TSV, or JSON lines if a label needs that.
 */
export async function writeSplits(graph: Graph, folder: string): Promise<string[]> {
  return (await import("../graph-files.js")).writeSplits(graph, folder);
}
