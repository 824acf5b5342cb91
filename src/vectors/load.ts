import type { MemoryOptions } from "../core/budget.js";
import type { Input, Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { BadLines } from "../formats/bytes/bad-lines.js";
import { abandon } from "../formats/bytes/chunks.js";
import { TensorReader } from "../formats/stored/reader.js";
import { sniffUnpacked } from "../formats/stored/sniff.js";
import type { Model } from "../models/model.js";
import { fromTensorFile, type VectorsContent } from "./store.js";
import { kindsBySpelling } from "./titles.js";
import { Vectors } from "./vectors.js";

export interface LoadVectorsOptions extends RunOptions, MemoryOptions {
  /** Of a word2vec or GloVe file. The default is UTF-8. */
  encoding?: string;
  skipBadLines?: boolean;
  /** Told of rows of such a file that were left out. */
  onNotice?(notice: string): void;
}

async function importRows(input: Input, options: LoadVectorsOptions): Promise<VectorsContent> {
  const { readWord2vec } = await import("../formats/exchange/word2vec-reader.js");
  const badLines = new BadLines(options.skipBadLines);
  const { labels, dim, rows, repeats } = await readWord2vec(input, { encoding: options.encoding, badLines });
  const notices = [
    ...(repeats > 0 ? [`${input.name}: vectors left out because their label came earlier: ${repeats}.`] : []),
    ...(badLines.count > 0 ? [`${input.name}: bad vectors skipped: ${badLines.count}.`, ...badLines.examples] : []),
  ];
  for (const notice of notices) options.onNotice?.(notice);
  return { labels, dim, rows, kinds: kindsBySpelling(labels), metric: "cosine" };
}

async function fromStored(platform: Platform, input: Input, options: LoadVectorsOptions): Promise<Vectors | Model> {
  const file = await TensorReader.open(platform, input);
  if (file.kind === "vectors") return new Vectors(platform, await fromTensorFile(file, options), options);
  const [store, { Model }] = await Promise.all([import("../models/store.js"), import("../models/model.js")]);
  return new Model(platform, await store.fromTensorFile(file, options), options);
}

/** Opens stored vectors, a graph model, or a word2vec or GloVe file. Any of them may be compressed. */
export async function loadVectorsOrModel(platform: Platform, source: Source, options: LoadVectorsOptions = {}) {
  const { isStored, input } = await sniffUnpacked(await platform.open(source, options.signal));
  try {
    if (isStored) return await fromStored(platform, input, options);
    return new Vectors(platform, await importRows(input, options), options);
  } finally {
    await abandon(input.chunks);
  }
}

/** As `loadVectorsOrModel`, with a graph model's entities in place of the model. */
export async function loadVectors(platform: Platform, source: Source, options: LoadVectorsOptions = {}) {
  const loaded = await loadVectorsOrModel(platform, source, options);
  return loaded instanceof Vectors ? loaded : loaded.vectors;
}
