import type { Command } from "commander";
import { addNearestOptions, type NearestFlags, printNearest } from "../nearest.js";
import { vectorsCommand } from "../vector-flags.js";

function run(file: string, label: string, flags: NearestFlags & { text?: boolean }): Promise<void> {
  return printNearest(file, flags, async (vectors) =>
    vectors.neighbors(flags.text ? await vectors.embed(label) : label, flags),
  );
}

export function register(program: Command): void {
  const command = vectorsCommand(program, "neighbors", "list the labels closest to one")
    .argument("<label>", "a word or an entity")
    .option("--text", "take it as a text, and start from the mean of its words")
    .action(run);
  addNearestOptions(command, "any", "kbvec neighbors wordnet.safetensors lawn_tennis_1");
}
