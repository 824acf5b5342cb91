import { type Command, Option } from "commander";
import { grouped } from "../../core/numbers.js";
import { readLabelList, type ReadOptions, readQueries } from "../../node/api/graphs.js";
import {
  loadModel,
  type Model,
  type Prediction,
  type PredictOptions,
  type Question,
  type Reason,
} from "../../node/api/models.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { addTableOptions } from "../input.js";
import { notice, printFields, printJson, printJsonRows, shown } from "../output.js";
import { noteCalibration } from "../probabilities.js";
import { withProgress } from "../progress.js";

type Flags = CommonFlags &
  Question &
  Pick<ReadOptions, "encoding" | "delimiter" | "columns" | "skipBadLines"> &
  Omit<PredictOptions, "candidates"> & { candidates?: string; queries?: string };

function reasonText({ head, headName, relation, relationName, tail, tailName }: Reason): string {
  return `${shown(head, headName)} ${shown(relation, relationName)} ${shown(tail, tailName)}`;
}

const tableRow = ({ reasons, ...prediction }: Prediction) => ({
  ...prediction,
  because: reasons?.map(reasonText).join("; "),
});

async function printNotices(model: Model, predictions: Prediction[], flags: Flags): Promise<void> {
  if (!flags.density) await noteCalibration(model, flags);
  const unsupported = predictions.filter(
    ({ supported, reasons }) => supported === false || reasons?.length === 0,
  ).length;
  if (unsupported > 0) {
    const effect = flags.density ? "are in the model's own order" : "come with no reasons";
    notice(`No known fact supports ${grouped(unsupported)} of these answers, so they ${effect}.`);
  }
}

async function answerFile(model: Model, file: string, options: PredictOptions, flags: Flags): Promise<void> {
  const { BadLines } = await import("../../formats/bytes/bad-lines.js");
  const badLines = new BadLines(flags.skipBadLines);
  const reading = { encoding: flags.encoding, delimiter: flags.delimiter, columns: flags.columns, badLines };
  const read = await readQueries(file, reading);
  const questions = flags.skipBadLines ? read.filter((question) => model.understands(question)) : read;
  const skipped = badLines.count + read.length - questions.length;
  if (skipped > 0)
    notice(`${file}: skipped ${grouped(skipped)} of the lines, as bad or for a label that the model lacks.`);
  const answers = await withProgress((bar) => model.predictAll(questions, { ...options, file, onProgress: bar.show }));
  await printNotices(model, answers.flat(), flags);
  if (flags.json) return printJsonRows(questions.map((question, at) => ({ ...question, answers: answers[at] })));
  const rows = questions.flatMap(({ head = "?", relation = "?", tail = "?" }, at) =>
    answers[at].map((answer, place) => ({ head, relation, tail, rank: place + 1, ...tableRow(answer) })),
  );
  printFields(
    rows,
    ["head", "relation", "tail", "rank", "label", "score", "probability", "known"],
    ["name", "supported", "because"],
  );
}

async function run(path: string, flags: Flags): Promise<void> {
  const model = await loadModel(path, await runOptions(flags));
  const { top, novel, density, variance, explain, encoding, delimiter } = flags;
  const candidates =
    flags.candidates === undefined ? undefined : await readLabelList(flags.candidates, { encoding, delimiter });
  const options = { top, novel, density, variance, explain, candidates };
  if (flags.queries !== undefined) return answerFile(model, flags.queries, options, flags);
  const predictions = await model.predict(flags, options);
  await printNotices(model, predictions, flags);
  if (flags.json) printJson(predictions);
  else
    printFields(
      predictions.map(tableRow),
      ["label", "score", "probability", "known"],
      ["name", "supported", "because"],
    );
}

export function register(program: Command): void {
  const command = program
    .command("predict")
    .description("given two of a head, a relation and a tail, find the third")
    .argument("<model>", "what kbvec train wrote")
    .option("--head <label>", "the entity that the fact starts from")
    .option("--relation <label>", "what links the two")
    .option("--tail <label>", "the entity that it leads to")
    .addOption(
      new Option("--queries <file>", "many questions: triples with one cell empty or ?").conflicts([
        "head",
        "relation",
        "tail",
      ]),
    )
    .option("--top <n>", "how many answers (default: 10)", number)
    .option("--novel", "hide the facts that the model knows")
    .option("--candidates <file>", "the only labels that may be answers, one a line")
    .option("--explain", "add the known facts that support each answer")
    .option("--density", "rank by the kernel density of the known facts")
    .option("--variance <x>", "the width of the density's kernel (default: the model's)", number)
    .action(run);
  addCommonOptions(
    addTableOptions(command),
    "kbvec predict wordnet.safetensors --head door_1 --relation has_part --explain",
  );
}
