import type { Command } from "commander";
import { loadModel } from "../../node/api/models.js";
import { addCommonOptions, type CommonFlags, runOptions } from "../flags.js";
import { addInputOptions, type InputFlags, loadRows } from "../input.js";
import { printJson, printTable } from "../output.js";

async function run(path: string, source: string, flags: CommonFlags & InputFlags): Promise<void> {
  const model = await loadModel(path, await runOptions(flags));
  const scored = await model.score(await loadRows(source, flags));
  if (flags.json) return printJson(scored);
  printTable(
    ["head", "relation", "tail", "score"],
    scored.map(({ head, relation, tail, score }) => [head, relation, tail, score]),
  );
}

export function register(program: Command): void {
  const command = program
    .command("score")
    .description("score each of the given triples")
    .argument("<model>")
    .argument("<graph>", "the triples")
    .action(run);
  addCommonOptions(addInputOptions(command), "kbvec score facts.safetensors candidates.tsv");
}
