import type { Source } from "../core/io.js";
import type { Platform } from "../core/platform.js";
import { readSettingsFile } from "../formats/bytes/json-file.js";
import { TensorReader } from "../formats/stored/reader.js";
import { sniffTensorFile } from "../formats/stored/sniff.js";
import { checkSettings, type Settings } from "../models/settings.js";
import { readSettings as readStoredSettings } from "../models/store.js";

const EXPECTED = "Give a model, or a JSON object of settings such as kbvec tune writes.";

/** The settings of a stored model, or of a JSON file. */
export async function readSettings(platform: Platform, source: Source): Promise<Partial<Settings>> {
  const { isStored, input } = await sniffTensorFile(await platform.open(source));
  return isStored
    ? readStoredSettings(await TensorReader.open(platform, input))
    : readSettingsFile(input, EXPECTED, checkSettings);
}
