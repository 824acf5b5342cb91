import type { Command } from "commander";
import { OptionError } from "../../core/errors.js";
import { grouped } from "../../core/numbers.js";
import { classify, type Measure } from "../../node/api/answers.js";
import { loadModel } from "../../node/api/models.js";
import { platform } from "../../node/platform.js";
import { addCommonOptions, type CommonFlags, runOptions } from "../flags.js";
import { addInputOptions, type InputFlags, loadRows } from "../input.js";
import { notice, print, printJson, printTable, shown } from "../output.js";
import { withProgress } from "../progress.js";

type Flags = CommonFlags & InputFlags & { valid?: string; measure?: Measure };

async function run(path: string, source: string, flags: Flags): Promise<void> {
  const validSource = flags.valid ?? source;
  const split = (await platform.list(validSource)) && ("valid" as const);
  if (flags.valid === undefined && !split) {
    throw new OptionError(
      "Give --valid, a file of true and false triples to set the thresholds by, or a folder of splits.",
    );
  }
  const model = await loadModel(path, await runOptions(flags));
  const labelled = await loadRows(source, flags);
  const valid = await loadRows(validSource, { ...flags, split });
  const result = await withProgress((bar) =>
    classify(model, labelled, { valid, measure: flags.measure, onProgress: bar.show }),
  );

  const { accuracy, triples, unknown, accuracyOnKnown, measure, relations } = result;
  if (unknown > 0) {
    notice(
      `${grouped(unknown)} of the triples have a label that the model lacks, and were called false. Accuracy on the others is ${accuracyOnKnown.toFixed(4)}.`,
    );
  }
  if (flags.json) return printJson(result);
  print(`Accuracy ${accuracy.toFixed(4)} on ${grouped(triples)} triples, by the measure "${measure}".\n`);
  printTable(
    ["relation", "accuracy", "threshold", "triples"],
    relations.map((row) => [shown(row.relation, row.name), row.accuracy.toFixed(4), row.threshold, row.triples]),
  );
}

export function register(program: Command): void {
  const command = program
    .command("classify")
    .description("measure how well a threshold for each relation tells true triples from false ones")
    .argument("<model>", "what kbvec train wrote")
    .argument("<labelled>", "triples with a fourth column of 1 or -1, or a folder of splits")
    .option("--valid <graph>", "true and false triples that set the thresholds (default: the folder's)")
    .option("--measure <name>", "mix, or log-odds, which is faster and less accurate (default: mix)")
    .action(run);
  addCommonOptions(addInputOptions(command), "kbvec classify facts.safetensors test.tsv --valid valid.tsv");
}
