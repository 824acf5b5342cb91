import { InputError, OptionError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { isRecord } from "../../core/options.js";
import { readText, wholeText } from "./text.js";

/** `expected` is a sentence that says what to give instead of text that cannot be read. */
export function parseJson(file: string, text: string, expected: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not JSON (${(error as Error).message}). ${expected}`, { file });
  }
}

/** A file's one JSON value. */
export async function readJsonFile(input: Input, expected: string): Promise<unknown> {
  return parseJson(input.name, await wholeText(input.name, readText(input), expected), expected);
}

/** An object of settings that pass `check`: the file's whole value, or its key `settings`, as the commands print it. */
export async function readSettingsFile<Settings>(
  input: Input,
  expected: string,
  check: (settings: Settings) => unknown,
): Promise<Settings> {
  const place = { file: input.name };
  const value = await readJsonFile(input, expected);
  const settings = isRecord(value) ? (value.settings ?? value) : value;
  if (!isRecord(settings)) throw new InputError(`these are not settings. ${expected}`, place);
  try {
    check(settings as Settings);
  } catch (error) {
    throw error instanceof OptionError ? new InputError(error.message, place) : error;
  }
  return settings as Settings;
}
