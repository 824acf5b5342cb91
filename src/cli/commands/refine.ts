import { type Command, Option } from "commander";
import { checkRefinement, MAPS, type RefineOptions } from "../../indexing/refine/options.js";
import { refine } from "../../node/api/refining.js";
import { addCommonOptions, number, repeated } from "../flags.js";
import { addInputOptions, loadGraph } from "../input.js";
import { notice, printJson, printTable } from "../output.js";
import { checkOutput } from "../overwrite.js";
import { withProgress } from "../progress.js";
import { loadOptions, type VectorFlags, vectorsCommand } from "../vector-flags.js";

type Flags = VectorFlags & Pick<RefineOptions, "with" | "steps" | "rate"> & { output: string; graph?: string[] };

async function run(file: string, flags: Flags): Promise<void> {
  const options = { ...flags, kernels: undefined, ...(await loadOptions(flags)) };
  checkRefinement(options);
  await checkOutput(flags.output, [file, ...(flags.graph ?? [])]);
  const graph = flags.graph === undefined ? undefined : await loadGraph(flags.graph, flags);
  const { vectors, report } = await withProgress((bar) => refine(file, { ...options, graph, onProgress: bar.show }));
  await vectors.save(flags.output);
  if (report.steps === 0) notice(`No map validated better, so ${flags.output} has the same vectors.`);
  if (flags.output === "-") return;
  if (flags.json) return printJson(report);
  printTable(
    ["unseen entities", "spearman", "squared error"],
    Object.entries(report.test).map(([name, { spearman, error }]) => [name, spearman, error]),
  );
}

export function register(program: Command): void {
  const command = vectorsCommand(program, "refine", "fit the vectors' cosines to link relatedness")
    .requiredOption("-o, --output <file>", "where the refined vectors go")
    .addOption(new Option("--with <map>", "the map that is fitted (default: linear)").choices(MAPS))
    .option(
      "--graph <graph>",
      "facts that count as links, beside those of the vectors' own corpus; may be repeated",
      repeated,
    )
    .option("--steps <n>", "the most batches of 128 pairs (default: 400)", number)
    .option("--rate <x>", "the learning rate at the start (default: 0.001)", number);
  addCommonOptions(addInputOptions(command), "kbvec refine wiki.safetensors --with mlp -o refined.safetensors").action(
    run,
  );
}
