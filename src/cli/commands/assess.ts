import type { Command } from "commander";
import { TASK_NAMES } from "../../evaluate/assess.js";
import { assess, type Assessment, type AssessOptions, type TaskName } from "../../node/api/vectors.js";
import { number } from "../flags.js";
import { notice, print, printJson, printTable } from "../output.js";
import { withProgress } from "../progress.js";
import { addVectorOptions, loadOptions, type VectorFlags, vectorsCommand } from "../vector-flags.js";

type Flags = VectorFlags & AssessOptions & { sections?: boolean };

/** More figures than this would not fit a line. */
const MOST_COLUMNS = 8;

function describe({ measure, score, sections, ...rest }: Assessment, flags: Flags): void {
  const figures = Object.entries({ [measure]: score, ...rest }).filter(([, value]) => typeof value === "number");
  if (flags.sections) {
    const rows = sections.map((section) => [section.name, section.score ?? "", section.covered, section.questions]);
    printTable(["section", measure, "covered", "questions"], rows);
    print("");
  }
  if (figures.length > MOST_COLUMNS) return printTable(["figure", "value"], figures as [string, number][]);
  printTable(
    figures.map(([name]) => name),
    [figures.map(([, value]) => value as number)],
  );
}

export function register(program: Command): void {
  const command = vectorsCommand(program, "assess", "score vectors on a test set")
    .argument("<task>", TASK_NAMES.join(", "))
    .argument("<set>", "a file or a folder; for outliers, triads and classes also a file of types (entity, class)")
    .option("--sections", "list each section's score too")
    .option("--commonest <n>", "use only the commonest labels (default: 300,000 words, all entities)", number)
    .option("--kind <kind>", "word or entity: what the set's terms are, if its content does not say")
    .option("--classes <file>", "a class tree (class, parent) for a file of types")
    .option(
      "--questions <n>",
      "how many to draw from a file of types, or to link from context (default: 5,000)",
      number,
    )
    .option("--neighbors <k>", "how many neighbours tell an entity's class (default: 10)", number)
    .option("--allow-seen-types", "score vectors that were made with the tested types, and flag the result");
  addVectorOptions(command, "kbvec assess wiki.safetensors analogy questions-words.txt --commonest 30000").action(
    async (file: string, task: TaskName, set: string, flags: Flags) => {
      const options = { ...flags, kernels: undefined, ...(await loadOptions(flags)) };
      const result = await withProgress((bar) => assess(file, task, set, { ...options, onProgress: bar.show }));
      for (const note of result.notes) notice(note);
      if (flags.json) printJson(result);
      else describe(result, flags);
    },
  );
}
