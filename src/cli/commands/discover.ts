import { type Command, Option } from "commander";
import { discover, type DiscoverOptions } from "../../node/api/answers.js";
import type { FactOptions } from "../../node/api/graphs.js";
import { loadModel } from "../../node/api/models.js";
import { noteCalibration, printJsonRows, printTriples } from "../figures.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { notice } from "../output.js";

type Flags = CommonFlags &
  FactOptions &
  Pick<DiscoverOptions, "top" | "doubtful" | "queries"> & { relation?: string[] };

async function run(path: string, flags: Flags): Promise<void> {
  const { withProgress } = await import("../progress.js");
  const { tripleFormatter } = await import("../../formats/write-graph.js");
  const { top, doubtful, queries, relation: relations } = flags;
  const lineOf = tripleFormatter(flags);
  const model = await loadModel(path, await runOptions(flags));
  const found = await withProgress((bar) =>
    discover(model, { top, doubtful, queries, relations, onProgress: (progress) => bar.show(progress) }),
  );
  if (found.length === 0) notice("No such triple was found.");
  if (flags.format)
    return void process.stdout.write(found.map(({ head, relation, tail }) => lineOf(head, relation, tail)).join(""));
  await noteCalibration(model, flags);
  if (flags.json) printJsonRows(found);
  else printTriples(found);
}

export function register(program: Command): void {
  const command = program
    .command("discover")
    .description("list the likeliest missing facts of the whole graph")
    .argument("<model>")
    .option("--top <n>", "how many triples (default: 100)", number)
    .option("--doubtful", "list the least likely known facts instead")
    .option("--relation <label...>", "only these relations")
    .option("--queries <n>", "how many queries to ask at most (default: some seconds' worth)", number)
    .addOption(
      new Option("--format <name>", "print bare facts, without their scores")
        .choices(["tsv", "ntriples", "jsonl"])
        .conflicts("json"),
    )
    .option("--base <iri>", "in N-Triples, what goes before a label that is no IRI (default: urn:kbvec:)")
    .action(run);
  addCommonOptions(command, "kbvec discover facts.safetensors --top 1000 --format ntriples > missing.nt");
}
