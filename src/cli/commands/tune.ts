import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { MODEL_NAMES, type ModelName } from "../../models/architectures.js";
import { tune } from "../../node/api/answers.js";
import { platform } from "../../node/platform.js";
import { addCommonOptions, type CommonFlags, number, repeated, runOptions } from "../flags.js";
import { addFilterOptions, addInputOptions, type InputFlags, loadGraph, loadSideGraph } from "../input.js";
import { notice, printJson } from "../output.js";
import { checkOutput } from "../overwrite.js";
import { withProgress } from "../progress.js";
import { addCorpusOptions, type CorpusFlags, tuneIfCorpus } from "../tune-corpus.js";

type Flags = CommonFlags &
  InputFlags &
  CorpusFlags & { time?: number; model?: ModelName[]; valid?: string; output?: string };

async function tuneGraph(sources: string[], flags: Flags) {
  const { time, model: models } = flags;
  const options = await runOptions(flags);
  const graph = await loadGraph(sources, flags);
  const valid = flags.valid === undefined ? undefined : await loadSideGraph(flags.valid, flags);
  const tuning = await withProgress((bar) =>
    tune(graph, {
      ...options,
      time,
      models,
      valid,
      onProgress: ({ bestMrr, ...progress }) =>
        bar.show(progress, bestMrr ? `best validation MRR ${bestMrr.toFixed(3)}` : ""),
    }),
  );

  const { settings, trials, validationMrr, validationFacts } = tuning;
  notice(
    `The best of ${trials.length} trials is ${settings.model} with ${settings.dim} dimensions: MRR ${validationMrr.toFixed(3)} on ${grouped(validationFacts)} validation facts. Pass this JSON to kbvec train --settings.`,
  );
  return tuning;
}

async function run(sources: string[], flags: Flags): Promise<void> {
  const { output } = flags;
  if (output !== undefined)
    await checkOutput(output, [...sources, flags.valid, ...(flags.graph ?? []), flags.names as string | undefined]);
  const tuning = (await tuneIfCorpus(sources, flags)) ?? (await tuneGraph(sources, flags));
  const { settings, validationMrr } = tuning;
  const result = flags.json ? tuning : { settings, validationMrr };
  if (output !== undefined)
    await platform.write(output, [new TextEncoder().encode(`${JSON.stringify(result, undefined, 2)}\n`)]);
  if (output === undefined || (flags.json && output !== "-")) printJson(result);
}

export function register(program: Command): void {
  const command = program
    .command("tune")
    .description("search models and settings, judged on validation facts, and print the best as JSON")
    .argument(
      "<graph...>",
      "files, a folder of splits, - for standard input, or wordnet; or a corpus with links, for accumulate",
    )
    .option("-o, --output <file>", "write the JSON here")
    .option("--time <seconds>", "the budget of the whole search (default: 60 on a graph)", number)
    .option(
      "--model <name>",
      `one to choose among, of ${MODEL_NAMES.join(", ")}; may be repeated (default: all)`,
      repeated,
    )
    .option("--valid <graph>", "facts to judge by (default: the folder's, or a slice of the graph)")
    .action(run);
  addCommonOptions(
    addFilterOptions(addInputOptions(addCorpusOptions(command))),
    "kbvec tune facts.csv --time 120 -o settings.json",
  );
}
