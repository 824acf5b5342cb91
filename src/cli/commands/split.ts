import type { Command } from "commander";
import { auditGraph, splitGraph, writeSplits, type SplitOptions } from "../../node/api/graphs.js";
import { addCommonOptions, number, type CommonFlags } from "../flags.js";
import { addFilterOptions, addInputOptions, loadGraph, type InputFlags } from "../input.js";
import { notice, printJson } from "../output.js";
import { printSplits } from "./audit.js";

export function register(program: Command): void {
  const command = program
    .command("split")
    .description("hold out facts for validation and testing, keeping every entity and relation in training")
    .argument("<graph...>", "files, a folder of splits, - or wordnet")
    .requiredOption("-o, --output <folder>", "a new or empty folder for the splits")
    .option("--valid <size>", "a share below 1, or a count of facts (default: 0.1)", number)
    .option("--test <size>", "a share below 1, or a count of facts (default: 0.1)", number);
  addCommonOptions(addFilterOptions(addInputOptions(command)), "kbvec split facts.tsv -o splits --test 5000").action(
    async (sources: string[], flags: InputFlags & CommonFlags & SplitOptions & { output: string }) => {
      const { valid, test, seed, output } = flags;
      (await import("../../graph/split.js")).checkSplitOptions({ valid, test, seed });
      await (await import("../../node/graph-files.js")).checkSplitFolder(output);
      const graph = await splitGraph(await loadGraph(sources, flags), { valid, test, seed });
      const files = await writeSplits(graph, output);
      notice(`Wrote ${files.join(", ")}.`);
      const audit = await auditGraph(graph);
      if (flags.json) printJson({ files, ...audit });
      else printSplits(audit);
    },
  );
}
