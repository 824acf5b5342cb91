import { type Command, Option } from "commander";
import { discover, type DiscoverOptions } from "../../node/api/answers.js";
import type { FactOptions } from "../../node/api/graphs.js";
import { loadModel } from "../../node/api/models.js";
import { addCommonOptions, type CommonFlags, number, repeated, runOptions } from "../flags.js";
import { notice } from "../output.js";
import { printTriples } from "../probabilities.js";
import { withProgress } from "../progress.js";

type Flags = CommonFlags &
  FactOptions &
  Pick<DiscoverOptions, "top" | "doubtful" | "questions"> & { relation?: string[] };

async function run(path: string, flags: Flags): Promise<void> {
  const { tripleFormatter } = await import("../../formats/graphs/write-graph.js");
  const { top, doubtful, questions, relation: relations } = flags;
  const lineOf = tripleFormatter(flags);
  const model = await loadModel(path, await runOptions(flags));
  const found = await withProgress((bar) =>
    discover(model, { top, doubtful, questions, relations, onProgress: bar.show }),
  );
  if (found.length === 0) notice("No such triple was found.");
  if (flags.format)
    return void process.stdout.write(found.map(({ head, relation, tail }) => lineOf(head, relation, tail)).join(""));
  await printTriples(model, found, flags);
}

export function register(program: Command): void {
  const command = program
    .command("discover")
    .description("list the likeliest missing facts of the whole graph")
    .argument("<model>", "what kbvec train wrote")
    .option("--top <n>", "how many triples (default: 100)", number)
    .option("--doubtful", "list the least likely known facts instead")
    .option("--relation <label>", "only this relation; may be repeated", repeated)
    .option("--questions <n>", "how many questions to ask at most (default: some seconds' worth)", number)
    .addOption(
      new Option("--format <format>", "print bare facts, without their scores")
        .choices(["tsv", "ntriples", "jsonl"])
        .conflicts("json"),
    )
    .option("--base <iri>", "in N-Triples, what goes before a label that is no IRI (default: urn:kbvec:)")
    .action(run);
  addCommonOptions(command, "kbvec discover facts.safetensors --top 1000 --format ntriples > missing.nt");
}
