import type { Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { openTensorFile } from "../formats/tensor-file.js";
import { Model } from "./model.js";
import { fromTensorFile } from "./store.js";

export async function loadModel(platform: Platform, source: Source, options: RunOptions = {}): Promise<Model> {
  return new Model(platform, await fromTensorFile(await openTensorFile(platform, source, options.signal)), options);
}
