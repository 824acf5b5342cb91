import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { auditGraph, type Audit, type SplitAudit } from "../../node/api/graphs.js";
import { addCommonOptions, type CommonFlags } from "../flags.js";
import { addFilterOptions, addInputOptions, loadGraph, type InputFlags } from "../input.js";
import { print, printJson, printTable } from "../output.js";

const RULES_SHOWN = 20;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const LINES: [string, (split: SplitAudit) => string][] = [
  ["facts", (split) => grouped(split.facts)],
  ["also in an earlier split", (split) => grouped(split.duplicates)],
  ["entities not in training", (split) => grouped(split.unseenEntities)],
  ["relations not in training", (split) => grouped(split.unseenRelations)],
  ["facts with one of those", (split) => grouped(split.unseenFacts)],
  ["inverse in training", (split) => percent(split.inverse)],
  ["symmetric twin in training", (split) => percent(split.symmetric)],
  ["in training under another relation", (split) => percent(split.duplicateRelation)],
  ["leaked in any way", (split) => percent(split.leaked)],
  ["any reverse fact in training", (split) => percent(split.reversed)],
];

/** The graph's size, and what training gives away about each held-out split. */
export function printSplits(audit: Audit): void {
  const { triples, train, entities, relations } = audit;
  print(
    `${grouped(triples)} facts (${grouped(train)} in training), ${grouped(entities)} entities, ${grouped(relations)} relations.`,
  );
  const splits = (["valid", "test"] as const).filter((split) => audit[split]);
  if (splits.length === 0) return;
  print("");
  printTable(
    ["held out", ...splits],
    LINES.map(([name, show]) => [name, ...splits.map((split) => show(audit[split]!))]),
  );
}

function printRules({ rules }: Audit): void {
  if (rules.length === 0) return print("\nNo relation is symmetric, or the inverse or a duplicate of another.");
  print("");
  printTable(
    ["kind", "relation", "implies", "facts", "share"],
    rules
      .slice(0, RULES_SHOWN)
      .map(({ kind, relation, implies, facts, share }) => [kind, relation, implies, facts, percent(share)]),
  );
  if (rules.length > RULES_SHOWN) print(`--json lists ${grouped(rules.length - RULES_SHOWN)} more.`);
}

export function register(program: Command): void {
  const command = program
    .command("audit")
    .description("report duplicates, leakage and unseen entities in a graph's splits")
    .argument("<graph...>", "a folder of splits, a file, or wordnet")
    .option("--valid <graph>", "validation facts that go with the graph")
    .option("--test <graph>", "test facts that go with the graph");
  addCommonOptions(addFilterOptions(addInputOptions(command)), "kbvec audit train.tsv --test test.tsv").action(
    async (sources: string[], flags: InputFlags & CommonFlags & { valid?: string; test?: string }) => {
      const audit = await auditGraph(await loadGraph([...sources, { valid: flags.valid, test: flags.test }], flags));
      if (flags.json) return printJson(audit);
      printSplits(audit);
      printRules(audit);
    },
  );
}
