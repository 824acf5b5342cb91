import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { describe } from "../../node/api/describe.js";
import { addCommonOptions, type CommonFlags } from "../flags.js";
import { printGraphNotices } from "../graph-notices.js";
import { addFilterOptions, addInputOptions, graphOptions, type InputFlags } from "../input.js";
import { notice, print, printable, printJson, printTable, shown } from "../output.js";
import { withProgress } from "../progress.js";

const MOST_RELATIONS = 30;

function printSettings(settings: object): void {
  const plain = Object.entries(settings).filter(([name]) => name !== "schedule");
  print("");
  printTable(
    ["setting", "value"],
    plain.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

async function run(source: string, flags: CommonFlags & InputFlags): Promise<void> {
  const options = { ...graphOptions(flags), onNotice: notice };
  const description = await withProgress((bar) => describe(source, { ...options, onProgress: bar.show }));
  if (description.kind === "graph") printGraphNotices({ name: description.name!, report: description.report });
  if (flags.json) return printJson(description);
  if (description.kind === "vectors") {
    print(`${printable(source)}: ${grouped(description.labels)} vectors of ${description.dim} dimensions.`);
    return printSettings(description.metadata);
  }
  const { kind, entities, relations, triples, splits, byRelation, settings } = description;
  print(
    `${printable(source)}: a ${kind} of ${grouped(triples)} triples, ${grouped(entities)} entities and ${grouped(relations)} relations.`,
  );
  if (splits)
    print(
      Object.entries(splits)
        .map(([name, facts]) => `${name}: ${grouped(facts)}`)
        .join(", "),
    );
  print("");
  printTable(
    ["relation", "triples"],
    byRelation.slice(0, MOST_RELATIONS).map((row) => [shown(row.relation, row.name), row.triples]),
  );
  if (relations > MOST_RELATIONS) print(`… and ${grouped(relations - MOST_RELATIONS)} more. --json lists them all.`);
  if (settings) printSettings(settings);
}

export function register(program: Command): void {
  const command = program
    .command("info")
    .description("show the sizes, relations and settings of a graph, a model or vectors")
    .argument("<source>", "a graph, a model, vectors, or a word2vec or GloVe file")
    .action(run);
  addCommonOptions(addFilterOptions(addInputOptions(command)), "kbvec info facts.csv");
}
