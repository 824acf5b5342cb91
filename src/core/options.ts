import { OptionError } from "./errors.js";

/** Taken by every call that runs kernels. None of these changes a result. */
export interface RunOptions {
  /** How many threads may work. The default is one a core. */
  threads?: number;
  /** Which WebAssembly build runs: one of the two built in, or the bytes of your own. */
  kernels?: "simd" | "scalar" | Uint8Array;
  signal?: AbortSignal;
}

/** What a long call reports. */
export interface Progress {
  /** What is being done, in a word or two. */
  stage: string;
  /** From 0 to 1, where it can be known. */
  fraction?: number;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function refuse(name: string, expected: string, value: unknown): never {
  throw new OptionError(`${name} must be ${expected}, not ${typeof value === "string" ? `"${value}"` : value}.`);
}

/** Each check passes an option that was left out. */
export function checkInteger(name: string, value: number | undefined, least: number, most = Number.MAX_SAFE_INTEGER) {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  const isOpen = most === Number.MAX_SAFE_INTEGER && !(value > most);
  refuse(name, `a whole number ${isOpen ? `of at least ${least}` : `from ${least} to ${most}`}`, value);
}

export function checkNumber(name: string, value: number | undefined, least: number, most = Infinity) {
  if (value === undefined || (Number.isFinite(value) && value >= least && value <= most)) return;
  refuse(name, `a number ${most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`}`, value);
}

export function checkPositive(name: string, value: number | undefined) {
  if (value === undefined || (Number.isFinite(value) && value > 0)) return;
  refuse(name, "a number above 0", value);
}

export function checkChoice(name: string, value: string | undefined, choices: readonly string[]) {
  if (value === undefined || choices.includes(value)) return;
  refuse(name, `one of ${choices.join(", ")}`, value);
}

export function checkSeed(seed: number | undefined) {
  checkInteger("seed", seed, 0, 2 ** 32 - 1);
}
