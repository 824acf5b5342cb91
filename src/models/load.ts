import type { MemoryOptions } from "../core/budget.js";
import type { Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { abandon } from "../formats/bytes/chunks.js";
import { TensorReader } from "../formats/stored/reader.js";
import { sniffUnpacked } from "../formats/stored/sniff.js";
import { countThreads } from "../kernels/team.js";
import { Model } from "./model.js";
import { fromTensorFile } from "./store.js";

export async function loadModel(
  platform: Platform,
  source: Source,
  options: RunOptions & MemoryOptions = {},
): Promise<Model> {
  countThreads(platform, options);
  const { input } = await sniffUnpacked(await platform.open(source, options.signal));
  const file = await TensorReader.open(platform, input).finally(() => abandon(input.chunks));
  return new Model(platform, await fromTensorFile(file, options), options);
}
