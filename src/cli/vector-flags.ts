// What the commands that open vectors share.
import type { Command } from "commander";
import type { LoadVectorsOptions } from "../node/api/vectors.js";
import { addCommonOptions, addTextOptions, type CommonFlags, runOptions } from "./flags.js";
import { notice } from "./output.js";

export interface VectorFlags extends CommonFlags {
  encoding?: string;
  skipBadLines?: boolean;
}

/** Starts a command whose first argument is a file of vectors. */
export function vectorsCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("<vectors>", "a model, accumulated vectors, or a word2vec or GloVe file");
}

export function addVectorOptions(command: Command, example: string): Command {
  return addCommonOptions(addTextOptions(command), example);
}

export async function loadOptions(flags: VectorFlags): Promise<LoadVectorsOptions & { seed?: number }> {
  const { encoding, skipBadLines } = flags;
  return { ...(await runOptions(flags)), encoding, skipBadLines, onNotice: notice };
}
