// Options that mean the same in every command. Ranges are the library's to check.
import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError, OptionError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import { CORPUS_FORMATS } from "../formats/corpora/corpus-formats.js";
import { notice } from "./output.js";

export interface CommonFlags {
  json?: boolean;
  seed?: number;
  threads?: number;
  kernels?: string;
}

/** Reads an option's number, as in `0.5`, `1e9` or `1_000`. */
export function number(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text.replaceAll(/(?<=\d)_(?=\d)/g, ""));
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number, such as 10 or 0.5.");
  return value;
}

/** Gathers the values of an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const READING = "Reading:";

/** Adds --encoding and --skip-bad-lines. */
export function addTextOptions(command: Command): Command {
  return command
    .optionsGroup(READING)
    .option("--encoding <name>", "the encoding of text files (default: utf-8, or what a byte-order mark says)")
    .option("--skip-bad-lines", "go on past lines that cannot be used, and count them");
}

export function corpusFormatOption(): Option {
  return new Option("--corpus-format <format>", "how the corpus is written, if its start does not say")
    .choices(CORPUS_FORMATS)
    .helpGroup(READING);
}

/** Adds an example to the help. */
export const addExample = (command: Command, example: string): Command =>
  command.addHelpText("after", `\nExample:\n  ${example}`);

/** Adds --json, --seed, --threads and --kernels, and an example to the help. */
export function addCommonOptions(command: Command, example: string): Command {
  return addExample(command, example)
    .optionsGroup("Common options:")
    .option("--json", "print one JSON value")
    .option("--seed <n>", "seed of every random choice (default: 0)", number)
    .option("--threads <n>", "threads to work on (default: one a core)", number)
    .option("--kernels <build>", "simd, scalar, or a .wasm file of your own (default: simd)");
}

/** Refuses any of the named flags that was given. `subject` ends the sentence "It does not apply to". */
export function refuseFlags<Flags>(flags: Flags, names: readonly (keyof Flags & string)[], subject: string): void {
  const name = names.find((each) => flags[each] !== undefined);
  if (name) throw new OptionError(`--${name.replaceAll(/[A-Z]/g, "-$&").toLowerCase()} does not apply to ${subject}.`);
}

/** The library's form of the common flags. A file of kernels must pass the conformance suite. */
export async function runOptions({ seed, threads, kernels }: CommonFlags): Promise<RunOptions & { seed?: number }> {
  if (kernels === undefined || kernels === "simd" || kernels === "scalar") return { seed, threads, kernels };
  const bytes = await readFile(kernels).catch(() => {
    throw new InputError("cannot be read. --kernels takes simd, scalar or a .wasm file.", { file: kernels });
  });
  const { checkKernels } = await import("../node/api/kernels.js");
  const { verdict, summary } = await checkKernels(bytes).catch((error) => {
    throw error instanceof InputError ? new InputError(error.reason, { file: kernels }) : error;
  });
  if (verdict === "wrong") throw new InputError(summary, { file: kernels });
  notice(`${kernels}: ${summary}`);
  return { seed, threads, kernels: bytes };
}
