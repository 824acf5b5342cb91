import { InputError, OptionError } from "../core/errors.js";
import type { Input, Source } from "../core/io.js";
import type { Platform } from "../core/platform.js";
import { TensorReader } from "../formats/tensor-file.js";
import { sniffTensorFile } from "../formats/tensor-sniff.js";
import { readText } from "../formats/text.js";
import { checkSettings, type Settings } from "../models/settings.js";
import { readSettings as readStoredSettings } from "../models/store.js";

const MOST_CHARACTERS = 2 ** 24;

async function readJson(input: Input): Promise<Partial<Settings>> {
  const refuse = (cause: string) => new InputError(cause, { file: input.name });
  const expected = "Give a model, or a JSON object of settings such as kbvec tune writes.";
  let text = "";
  for await (const chunk of readText(input)) {
    if ((text += chunk).length > MOST_CHARACTERS) throw refuse(`this is too long for settings. ${expected}`);
  }
  try {
    const value = JSON.parse(text);
    // The JSON that `tune`, `train` and `info` print has the settings as one of its keys.
    const settings = value?.settings ?? value;
    if (typeof settings !== "object" || settings === null || Array.isArray(settings))
      throw new SyntaxError("not an object");
    checkSettings(settings);
    return settings;
  } catch (error) {
    throw refuse(
      error instanceof OptionError
        ? error.message
        : `this is not JSON of settings (${(error as Error).message}). ${expected}`,
    );
  }
}

/** The settings of a stored model, or of a JSON file. */
export async function readSettings(platform: Platform, source: Source): Promise<Partial<Settings>> {
  const { isStored, input } = await sniffTensorFile(await platform.open(source));
  return isStored ? readStoredSettings(await TensorReader.open(platform, input)) : readJson(input);
}
