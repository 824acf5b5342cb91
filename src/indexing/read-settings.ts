import { InputError, OptionError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import { readJsonFile } from "../formats/json-file.js";
import { resolveSettings, type SettingsOptions } from "./settings.js";

const EXPECTED = "Give the JSON that kbvec tune writes for a corpus.";

export async function readCorpusSettings(files: Files, source: Source): Promise<SettingsOptions> {
  const input = await files.open(source);
  const refuse = (cause: string) => new InputError(cause, { file: input.name });
  const value = (await readJsonFile(input, EXPECTED)) as { settings?: unknown } | null;
  const settings = value?.settings ?? value;
  if (settings?.constructor !== Object) throw refuse(`these are not settings. ${EXPECTED}`);
  const stranger = Object.keys(settings).find((name) => !(name in resolveSettings({})));
  if (stranger) throw refuse(`"${stranger}" is no setting of accumulate. ${EXPECTED}`);
  try {
    resolveSettings(settings);
  } catch (error) {
    throw refuse(error instanceof OptionError ? error.message : `these are not settings. ${EXPECTED}`);
  }
  return settings;
}
