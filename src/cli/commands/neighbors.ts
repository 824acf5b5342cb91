import type { Command } from "commander";
import {
  addNeighborOptions,
  addVectorOptions,
  loadOptions,
  type NeighborFlags,
  printNeighbors,
  vectorsCommand,
} from "../vector-flags.js";

export function register(program: Command): void {
  const command = vectorsCommand(program, "neighbors", "list the labels closest to one")
    .argument("<label>", "a word or an entity")
    .option("--text", "take it as a text, and start from the mean of its words");
  addVectorOptions(addNeighborOptions(command, "any"), "kbvec neighbors wordnet.safetensors lawn_tennis_1").action(
    async (file: string, label: string, flags: NeighborFlags & { text?: boolean }) => {
      const { loadVectors } = await import("../../node/api/vectors.js");
      const vectors = await loadVectors(file, await loadOptions(flags));
      printNeighbors(await vectors.neighbors(flags.text ? await vectors.embed(label) : label, flags), flags);
    },
  );
}
