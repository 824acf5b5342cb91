import type { Command } from "commander";
import { loadModel, type PredictOptions, type Question } from "../../node/api/models.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { printJson, printTable } from "../output.js";

type Flags = CommonFlags & Question & PredictOptions;

async function run(path: string, flags: Flags): Promise<void> {
  const model = await loadModel(path, await runOptions(flags));
  const predictions = await model.predict(flags, flags);
  if (flags.json) return printJson(predictions);
  printTable(
    ["label", "score", "known", "name"],
    predictions.map(({ label, score, known, name }) => [label, score, known, name]),
  );
}

export function register(program: Command): void {
  const command = program
    .command("predict")
    .description("given two of a head, a relation and a tail, find the third")
    .argument("<model>")
    .option("--head <label>")
    .option("--relation <label>")
    .option("--tail <label>")
    .option("--top <n>", "how many answers (default: 10)", number)
    .option("--novel", "hide the facts that the model knows")
    .action(run);
  addCommonOptions(command, "kbvec predict wordnet.safetensors --head door_1 --relation has_part");
}
