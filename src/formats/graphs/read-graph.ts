// The two readings of a source of triples: as a graph of distinct facts, and as rows.
import { InputError } from "../../core/errors.js";
import type { Files } from "../../core/io.js";
import { checkChoice } from "../../core/options.js";
import { distinctFacts } from "../../graph/fact-set.js";
import { checkFilters, dropUnusedLabels, filterGraph, type FilterOptions } from "../../graph/filter.js";
import { countFacts, type Facts, type Graph, type Rows, selectFacts } from "../../graph/graph.js";
import { GraphReader, type GraphSource, type ReadOptions } from "./graph-reader.js";
import { likelyHeader } from "./likely-header.js";
import type { Split } from "./split-folder.js";

export type { GraphSource, ReadOptions };

export interface ReadGraphOptions extends ReadOptions, FilterOptions {}

export interface ReadRowsOptions extends ReadOptions {
  /** Which split of a folder or a graph to read. The default is `test`, or `train` where there is no other. */
  split?: Split;
}

const totalFacts = ({ facts, valid, test }: Graph) => (facts.length + (valid?.length ?? 0) + (test?.length ?? 0)) / 3;

/** Reads the distinct true facts of a source. Ids go by first appearance, training facts first. */
export async function readGraph(files: Files, source: GraphSource, options: ReadGraphOptions = {}): Promise<Graph> {
  checkFilters(options);
  const reader = await new GraphReader(files, options).open(source);
  const counts = { falseRows: 0, repeats: 0 };

  async function readSplit(split: Split): Promise<Facts> {
    for (const part of reader.parts) await reader.read(part, split);
    const { triples, truth } = reader.collector.take();
    const rows = truth ? selectFacts(triples, (row) => truth[row] === 1) : triples;
    const facts = distinctFacts(rows);
    counts.falseRows += countFacts(triples) - countFacts(rows);
    counts.repeats += countFacts(rows) - countFacts(facts);
    return facts;
  }

  async function readAll(): Promise<Graph> {
    const [facts, valid, test] = [await readSplit("train"), await readSplit("valid"), await readSplit("test")];
    await reader.applyNames();
    const { entities, relations } = reader.collector;
    const read = {
      name: reader.name,
      entities,
      relations,
      facts,
      ...(valid.length > 0 && { valid }),
      ...(test.length > 0 && { test }),
    };
    return counts.falseRows > 0 ? dropUnusedLabels(read) : read;
  }

  const [first, ...others] = reader.parts;
  const whole = "graph" in first && others.length === 0 && options.names === undefined ? first.graph : await readAll();
  const graph = whole.facts.length > 0 ? filterGraph(whole, options) : whole;
  const oddFirstRow = "graph" in first || "triples" in first ? undefined : likelyHeader(whole);
  const filtered = totalFacts(whole) - totalFacts(graph);
  const report = reader.report({ ...counts, filtered, ...(oddFirstRow && { likelyHeader: oddFirstRow }) });
  if (graph.facts.length === 0) throw reader.empty(report);
  return { ...graph, report };
}

/** Reads a source's triples as they were given: in order, with repeats, and with false rows. */
export async function readRows(files: Files, source: GraphSource, options: ReadRowsOptions = {}): Promise<Rows> {
  checkChoice("split", options.split, ["train", "valid", "test"]);
  const reader = await new GraphReader(files, options).open(source);
  const { collector } = reader;
  collector.lines = new Uint32Array(0);
  for (const part of reader.parts) {
    const split = options.split ?? "test";
    if (!(await reader.read(part, split))) {
      if (options.split && ("folder" in part || "graph" in part))
        throw new InputError(`there is no ${split} split.`, { file: reader.name });
      await reader.read(part, "train");
    } else if ("folder" in part && part.folder.negatives[split]) {
      const first = collector.count;
      await reader.readFile(part.folder.negatives[split]);
      for (let row = first; row < collector.count; row++) collector.mark(row, false);
    }
  }
  if (collector.count === 0) throw reader.empty(reader.report());
  const lines = collector.lines.slice(0, collector.count);
  const rows = { ...collector.take(), lines, files: reader.starts };
  await reader.applyNames();
  return {
    name: reader.name,
    entities: collector.entities,
    relations: collector.relations,
    ...rows,
    report: reader.report(),
  };
}
