import { InputError } from "../core/errors.js";
import type { Input } from "../core/io.js";
import { readText } from "./text.js";

const MOST_CHARACTERS = 2 ** 28;

/** A file's one JSON value. `expected` is a sentence that says what to give instead of one that cannot be read. */
export async function readJsonFile(input: Input, expected: string): Promise<unknown> {
  const place = { file: input.name };
  let text = "";
  for await (const chunk of readText(input)) {
    if ((text += chunk).length > MOST_CHARACTERS) throw new InputError(`this is too long. ${expected}`, place);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not JSON (${(error as Error).message}). ${expected}`, place);
  }
}
