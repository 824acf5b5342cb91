// What `neighbors` and `analogy` share.
import type { Command } from "commander";
import { loadVectors, type Neighbor, type NeighborOptions, type Vectors } from "../node/api/vectors.js";
import { number } from "./flags.js";
import { notice, printFields, printJson } from "./output.js";
import { addVectorOptions, loadOptions, type VectorFlags } from "./vector-flags.js";

export type NearestFlags = VectorFlags & NeighborOptions;

export function addNearestOptions(command: Command, defaultKind: string, example: string): Command {
  command
    .option("--top <n>", "how many to list (default: 10)", number)
    .option("--kind <kind>", `word, entity, class, property or any (default: ${defaultKind})`);
  return addVectorOptions(command, example);
}

/** Opens the vectors, and prints what `ask` finds among them. */
export async function printNearest(file: string, flags: NearestFlags, ask: (vectors: Vectors) => Promise<Neighbor[]>) {
  const neighbors = await ask(await loadVectors(file, await loadOptions(flags)));
  if (neighbors.length === 0) notice("The vectors have no other label of that kind.");
  if (flags.json) printJson(neighbors);
  else printFields(neighbors, ["label", "score"], ["name"]);
}
