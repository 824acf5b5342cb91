import { type Command, Option } from "commander";
import { grouped } from "../../core/numbers.js";
import { SCORER_NAMES } from "../../models/scorer.js";
import { evaluate, type EvaluateOptions, loadModel } from "../../node/api/models.js";
import { printFigures } from "../figures.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { addInputOptions, type InputFlags, loadGraph, loadSideGraph } from "../input.js";
import { notice, print, printJson, shown } from "../output.js";
import { withProgress } from "../progress.js";

type Flags = CommonFlags &
  InputFlags &
  Pick<EvaluateOptions, "raw" | "scorer" | "variance"> & { known?: string[]; byRelation?: boolean };

async function run(path: string, source: string, flags: Flags): Promise<void> {
  const model = await loadModel(path, await runOptions(flags));
  const graph = await loadGraph(source, flags);
  const known = await Promise.all((flags.known ?? []).map((each) => loadSideGraph(each, flags)));
  const { raw, scorer, variance } = flags;
  const evaluation = await withProgress((bar) =>
    evaluate(model, graph, { raw, scorer, variance, known, onProgress: bar.show }),
  );

  const { skipped, seen } = evaluation;
  if (skipped > 0) notice(`Skipped ${grouped(skipped)} queries: their facts have a label that the model lacks.`);
  if (seen > 0)
    notice(`The model was trained on ${grouped(seen)} of these facts, so they test its memory, not its predictions.`);
  if (flags.json) return printJson(evaluation);
  printFigures(evaluation.protocol, [
    ["both", evaluation],
    ["head", evaluation.head],
    ["tail", evaluation.tail],
  ]);
  if (!flags.byRelation) return;
  print("");
  printFigures(
    "relation",
    evaluation.relations.map((figures) => [shown(figures.relation, figures.name), figures]),
  );
}

export function register(program: Command): void {
  const command = program
    .command("evaluate")
    .description("measure link prediction: rank the head and the tail of each fact")
    .argument("<model>", "what kbvec train wrote")
    .argument("<graph>", "test facts, or a folder of splits")
    .option("--raw", "leave other true answers in the ranking")
    .addOption(new Option("--scorer <name>", "what ranks the candidates (default: model)").choices(SCORER_NAMES))
    .option("--variance <x>", "the width of the density's kernel (default: the model's)", number)
    .option("--known <graph...>", "more true facts to filter by")
    .option("--by-relation", "add figures for each relation")
    .action(run);
  addCommonOptions(addInputOptions(command), "kbvec evaluate facts.safetensors test.tsv");
}
