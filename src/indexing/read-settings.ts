import { OptionError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import { readSettingsFile } from "../formats/bytes/json-file.js";
import { resolveSettings, type SettingsOptions } from "./settings.js";

const EXPECTED = "Give the JSON that kbvec tune writes for a corpus.";

function check(settings: SettingsOptions): void {
  const known = resolveSettings({});
  const stranger = Object.keys(settings).find((name) => !Object.hasOwn(known, name));
  if (stranger) throw new OptionError(`"${stranger}" is no setting of accumulate. ${EXPECTED}`);
  resolveSettings(settings);
}

export async function readCorpusSettings(files: Files, source: Source): Promise<SettingsOptions> {
  return readSettingsFile(await files.open(source), EXPECTED, check);
}
