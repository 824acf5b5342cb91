import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { loadModel } from "../../node/api/models.js";
import { addCommonOptions, type CommonFlags, runOptions } from "../flags.js";
import { addInputOptions, type InputFlags, loadRows } from "../input.js";
import { notice } from "../output.js";
import { printTriples } from "../probabilities.js";

async function run(path: string, source: string, flags: CommonFlags & InputFlags): Promise<void> {
  const model = await loadModel(path, await runOptions(flags));
  const rows = await loadRows(source, flags);
  const scored = await model.score(rows, { skipUnknown: flags.skipBadLines });
  const skipped = rows.triples.length / 3 - scored.length;
  if (skipped > 0)
    notice(`${rows.name}: skipped ${grouped(skipped)} of the triples, for a label that the model lacks.`);
  await printTriples(model, scored, flags);
}

export function register(program: Command): void {
  const command = program
    .command("score")
    .description("give each triple a score and a probability")
    .argument("<model>", "what kbvec train wrote")
    .argument("<graph>", "the triples")
    .action(run);
  addCommonOptions(addInputOptions(command), "kbvec score facts.safetensors candidates.tsv");
}
