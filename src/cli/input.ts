import { Option, type Command } from "commander";
import { grouped } from "../core/numbers.js";
import { GRAPH_FORMATS } from "../formats/graph-formats.js";
import {
  readGraph,
  readRows,
  type Graph,
  type GraphSource,
  type ReadGraphOptions,
  type ReadOptions,
  type ReadRowsOptions,
  type Rows,
} from "../node/api/graphs.js";
import { number } from "./flags.js";
import { notice, printable } from "./output.js";

/** The flags of `addInputOptions` and `addFilterOptions`. They carry the names of the library's options. */
export type InputFlags = Omit<ReadGraphOptions, "onProgress" | "signal"> & { tags?: string[] };

const list = (text: string) => text.split(",").map((item) => item.trim());

/** Adds the options that say how a graph's files are read. */
export function addInputOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--input-format <format>", "how the input is written, if its name does not say").choices(
        GRAPH_FORMATS,
      ),
    )
    .option("--encoding <name>", "the input's text encoding (default: utf-8, or what a byte-order mark says)")
    .option("--delimiter <text>", "what separates columns (default: a tab, comma or semicolon)")
    .option("--columns <head,relation,tail>", "columns by name or number; a fourth marks rows true or false", list)
    .option("--names <file>", "display names: a label and its name on each line")
    .option("--skip-bad-lines", "go on past lines that cannot be read, and count them");
}

/** Adds the options that drop facts as a graph is read. */
export function addFilterOptions(command: Command): Command {
  const more = (text: string, earlier: string[] = []) => [...earlier, ...list(text)];
  return command
    .option("--min-entity-facts <n>", "drop entities that are in fewer facts", number)
    .option("--min-relation-facts <n>", "drop relations that are in fewer facts", number)
    .option("--keep-relations <a,b>", "keep only these relations", more)
    .option("--drop-relations <a,b>", "drop these relations", more);
}

/** Adds the options that say how several graphs become one. */
export function addSourceOptions(command: Command): Command {
  return command
    .option("--separate", "keep equal labels of different sources apart, as label@file")
    .option("--tags <a,b>", "the same, with these tags in place of the files' names", list)
    .option("--alignment <file>", "two labels of one entity on each line")
    .option("--no-same-as", "learn owl:sameAs and the alignment as facts, and merge no entities");
}

/** The library's reading options among a command's flags. */
export function readOptions(flags: InputFlags & { inputFormat?: ReadOptions["format"] }): ReadOptions {
  const { inputFormat: format, encoding, delimiter, columns, names, skipBadLines } = flags;
  return { format, encoding, delimiter, columns, names, skipBadLines };
}

function printNotices({ name, report }: Graph | Rows): void {
  if (!report) return;
  const notices: [number, string, string][] = [
    [
      report.literals,
      "left out # statement whose object is a literal",
      "left out # statements whose object is a literal",
    ],
    [report.falseRows, "left out # row marked false", "left out # rows marked false"],
    [report.repeats, "dropped # repeated row", "dropped # repeated rows"],
    [report.filtered, "the filters dropped # fact", "the filters dropped # facts"],
    [
      report.unaligned ?? 0,
      "# row of the alignment has a label that these files lack",
      "# rows of the alignment have a label that these files lack",
    ],
    [report.skippedLines, "skipped # bad line", "skipped # bad lines"],
  ];
  for (const [amount, one, many] of notices) {
    if (amount > 0) notice(`${printable(name)}: ${(amount === 1 ? one : many).replace("#", grouped(amount))}.`);
  }
  if (report.namesUnused)
    notice(`${printable(name)}: --names has a name for none of its labels. Give a label, then its name.`);
  if (report.likelyHeader) {
    const advice = `If it is a header, pass --columns "${report.likelyHeader.join()}".`;
    notice(printable(`${name}: the first row was read as a fact, but no other has its labels. ${advice}`));
  }
  for (const example of report.skippedExamples) notice(`  ${printable(example)}`);
}

/** Reads a graph as the flags say, and tells standard error what was left out. */
export async function loadGraph(sources: GraphSource, flags: InputFlags = {}): Promise<Graph> {
  const { minEntityFacts, minRelationFacts, keepRelations, dropRelations } = flags;
  const graph = await readGraph(sources, {
    ...readOptions(flags),
    separate: flags.tags ?? flags.separate,
    alignment: flags.alignment,
    minEntityFacts,
    minRelationFacts,
    keepRelations,
    dropRelations,
  });
  printNotices(graph);
  return graph;
}

/** As `loadGraph`, for facts that go with the main graph. Filters and names belong to that one. */
export async function loadSideGraph(source: GraphSource, flags: InputFlags): Promise<Graph> {
  const graph = await readGraph(source, { ...readOptions(flags), names: undefined });
  printNotices(graph);
  return graph;
}

/** As `loadGraph`, for triples in the order given, with repeats and false rows. */
export async function loadRows(
  source: GraphSource,
  flags: InputFlags & Pick<ReadRowsOptions, "split"> = {},
): Promise<Rows> {
  const rows = await readRows(source, { ...readOptions(flags), split: flags.split });
  printNotices(rows);
  return rows;
}
