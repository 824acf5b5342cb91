import type { Command } from "commander";
import { addCommonOptions, corpusFormatOption, number, repeated } from "../flags.js";
import { addFilterOptions, addInputOptions, addSourceOptions } from "../input.js";

export function register(program: Command): void {
  const command = program
    .command("update")
    .description("add facts to a graph model, or documents, facts and shards to accumulated vectors")
    .argument("<model>", "a graph model, or accumulated vectors")
    .argument("[additions...]", "graphs for a model; corpora, graphs or other shards for vectors")
    .requiredOption("-o, --output <file>", "where the result goes, which may be the model's own path")
    .option("--freeze", "keep every old vector as it is")
    .option("--retract <graph>", "model: facts to take out; may be repeated", repeated)
    .option("--epochs <n>", "model: how often each new fact is shown", number)
    .option("--graph <graph>", "vectors: new facts; may be repeated", repeated)
    .option("--types <file>", "vectors: an entity and its class on each line")
    .option("--classes <file>", "vectors: a class and its parent on each line")
    .option("--min-count <n>", "vectors: leave out rarer new words (default: as they were made)", number)
    .addOption(corpusFormatOption())
    .action(async (path, additions, flags) => (await import("../updating.js")).runUpdate(path, additions, flags));
  addSourceOptions(addFilterOptions(addInputOptions(command)));
  addCommonOptions(command, "kbvec update facts.safetensors new-facts.tsv -o facts.safetensors");
}
