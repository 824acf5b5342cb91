import type { Command } from "commander";
import { addNearestOptions, type NearestFlags, printNearest } from "../nearest.js";
import { vectorsCommand } from "../vector-flags.js";

function run(file: string, a: string, b: string, c: string, flags: NearestFlags): Promise<void> {
  return printNearest(file, flags, (vectors) => vectors.analogy(a, b, c, flags));
}

export function register(program: Command): void {
  const command = vectorsCommand(program, "analogy", "a is to b as c is to what?").arguments("<a> <b> <c>").action(run);
  addNearestOptions(command, "that of b", "kbvec analogy wiki.safetensors man king woman");
}
