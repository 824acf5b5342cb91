// What the commands that open vectors share.
import type { Command } from "commander";
import type { LoadVectorsOptions, Neighbor, NeighborOptions } from "../node/api/vectors.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "./flags.js";
import { notice, printable, printJson, printTable } from "./output.js";

export interface VectorFlags extends CommonFlags {
  encoding?: string;
  skipBadLines?: boolean;
}

export type NeighborFlags = VectorFlags & NeighborOptions;

/** Starts a command whose first argument is a file of vectors. */
export function vectorsCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("<vectors>", "a model, accumulated vectors, or a word2vec or GloVe file");
}

export function addVectorOptions(command: Command, example: string): Command {
  command
    .option("--encoding <name>", "the encoding of text files (default: utf-8, or what a byte-order mark says)")
    .option("--skip-bad-lines", "go on past lines that cannot be read, and count them");
  return addCommonOptions(command, example);
}

export function addNeighborOptions(command: Command, defaultKind: string): Command {
  return command
    .option("--top <n>", "how many to list (default: 10)", number)
    .option("--kind <kind>", `word, entity, class, property or any (default: ${defaultKind})`);
}

export async function loadOptions(flags: VectorFlags): Promise<LoadVectorsOptions & { seed?: number }> {
  const { encoding, skipBadLines } = flags;
  return { ...(await runOptions(flags)), encoding, skipBadLines, onNotice: (text) => notice(printable(text)) };
}

export function printNeighbors(neighbors: Neighbor[], { json }: CommonFlags): void {
  if (neighbors.length === 0) notice("The vectors have no other label of that kind.");
  if (json) return printJson(neighbors);
  const columns = (["label", "score", "name"] as const).filter(
    (column) => column !== "name" || neighbors.some(({ name }) => name),
  );
  printTable(
    columns,
    neighbors.map((neighbor) => columns.map((column) => neighbor[column])),
  );
}
