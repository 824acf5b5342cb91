import type { Command } from "commander";
import { auditGraph, splitGraph, writeSplits } from "../../node/api/graphs.js";
import { checkFolder } from "../../node/writing.js";
import { addCommonOptions, type CommonFlags, number } from "../flags.js";
import { addFilterOptions, addInputOptions, loadGraph, type InputFlags } from "../input.js";
import { notice, printJson } from "../output.js";
import { printSplits } from "./audit.js";

type Flags = InputFlags & CommonFlags & { output: string; validSize?: number; testSize?: number };

async function run(sources: string[], flags: Flags): Promise<void> {
  const { validSize: valid, testSize: test, seed, output } = flags;
  // Reading can take minutes, so a slip in the options shows first.
  (await import("../../graph/split.js")).checkSplitOptions({ valid, test, seed });
  await checkFolder(output);
  const graph = await splitGraph(await loadGraph(sources, flags), { valid, test, seed });
  const files = await writeSplits(graph, output);
  notice(`Wrote ${files.join(", ")}.`);
  const audit = await auditGraph(graph);
  if (flags.json) printJson({ files, ...audit });
  else printSplits(audit);
}

export function register(program: Command): void {
  const command = program
    .command("split")
    .description("hold out facts for validation and testing, keeping every entity and relation in training")
    .argument("<graph...>", "files, a folder of splits, - or wordnet")
    .requiredOption("-o, --output <folder>", "a new or empty folder for the splits")
    .option("--valid-size <x>", "a share below 1, or a count of facts (default: 0.1)", number)
    .option("--test-size <x>", "the same for the test split (default: 0.1)", number)
    .action(run);
  addCommonOptions(addFilterOptions(addInputOptions(command)), "kbvec split facts.tsv -o splits --test-size 5000");
}
