import { Option, type Command } from "commander";
import { GRAPH_FORMATS } from "../formats/graphs/graph-formats.js";
import {
  type Graph,
  type GraphSource,
  readGraph,
  type ReadGraphOptions,
  type ReadOptions,
  readRows,
  type ReadRowsOptions,
  type Rows,
} from "../node/api/graphs.js";
import { addTextOptions, number } from "./flags.js";
import { printGraphNotices } from "./graph-notices.js";
import { withProgress } from "./progress.js";

/** The flags of `addInputOptions` and `addFilterOptions`. They carry the names of the library's options. */
export type InputFlags = Omit<ReadGraphOptions, "onProgress" | "signal"> & { tags?: string[] };

const list = (text: string) => text.split(",").map((item) => item.trim());

/** Adds the options that say how a table is read. */
export function addTableOptions(command: Command): Command {
  return addTextOptions(command)
    .option("--delimiter <text>", "what separates columns (default: a tab, comma or semicolon)")
    .option("--columns <head,relation,tail>", "columns by name or number; a fourth marks rows true or false", list);
}

/** Adds the options that say how a graph's files are read. */
export function addInputOptions(command: Command): Command {
  return addTableOptions(command)
    .addOption(
      new Option("--input-format <format>", "how the input is written, if its name does not say").choices(
        GRAPH_FORMATS,
      ),
    )
    .option("--names <file>", "display names: a label and its name on each line");
}

/** Adds the options that drop facts as a graph is read. */
export function addFilterOptions(command: Command): Command {
  const more = (text: string, earlier: string[] = []) => [...earlier, ...list(text)];
  return command
    .optionsGroup("Filters:")
    .option("--min-entity-facts <n>", "drop entities that are in fewer facts", number)
    .option("--min-relation-facts <n>", "drop relations that are in fewer facts", number)
    .option("--keep-relations <a,b>", "keep only these relations", more)
    .option("--drop-relations <a,b>", "drop these relations", more);
}

/** Adds the options that say how several graphs become one. */
export function addSourceOptions(command: Command): Command {
  return command
    .optionsGroup("Several sources:")
    .option("--separate", "keep equal labels of different sources apart, as label@file")
    .option("--tags <a,b>", "the same, with these tags in place of the files' names", list)
    .option("--alignment <file>", "two labels of one entity on each line")
    .option("--no-same-as", "learn owl:sameAs and the alignment as facts, and merge no entities");
}

/** The library's reading options among a command's flags. */
function readOptions(flags: InputFlags & { inputFormat?: ReadOptions["format"] }): ReadOptions {
  const { inputFormat: format, encoding, delimiter, columns, names, skipBadLines } = flags;
  return { format, encoding, delimiter, columns, names, skipBadLines };
}

/** The same, with those that belong to a command's main graph. */
export function graphOptions(flags: InputFlags): ReadGraphOptions {
  const { minEntityFacts, minRelationFacts, keepRelations, dropRelations, alignment, alignWith } = flags;
  const filters = { minEntityFacts, minRelationFacts, keepRelations, dropRelations };
  return { ...readOptions(flags), ...filters, separate: flags.tags ?? flags.separate, alignment, alignWith };
}

/** Shows the reading's progress, and then tells standard error what it left out. */
async function load<Options extends ReadOptions, Read extends Graph | Rows>(
  read: (source: GraphSource, options: Options) => Promise<Read>,
  source: GraphSource,
  options: Options,
): Promise<Read> {
  const result = await withProgress((bar) => read(source, { ...options, onProgress: bar.show }));
  printGraphNotices(result);
  return result;
}

export function loadGraph(source: GraphSource, flags: InputFlags = {}): Promise<Graph> {
  return load(readGraph, source, graphOptions(flags));
}

/** For facts that go with the main graph. Filters and names belong to that one. */
export function loadSideGraph(source: GraphSource, flags: InputFlags): Promise<Graph> {
  return load(readGraph, source, { ...readOptions(flags), names: undefined });
}

/** For triples in the order given, with repeats and false rows. */
export function loadRows(source: GraphSource, flags: InputFlags & Pick<ReadRowsOptions, "split"> = {}): Promise<Rows> {
  return load(readRows, source, { ...readOptions(flags), split: flags.split });
}
