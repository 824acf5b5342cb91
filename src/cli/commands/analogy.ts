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
  const command = vectorsCommand(program, "analogy", "a is to b as c is to what?").arguments("<a> <b> <c>");
  addVectorOptions(addNeighborOptions(command, "that of b"), "kbvec analogy wiki.safetensors man king woman").action(
    async (file: string, a: string, b: string, c: string, flags: NeighborFlags) => {
      const { loadVectors } = await import("../../node/api/vectors.js");
      const vectors = await loadVectors(file, await loadOptions(flags));
      printNeighbors(await vectors.analogy(a, b, c, flags), flags);
    },
  );
}
