import { InputError } from "../core/errors.js";
import type { Input, Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { BadLines } from "../formats/bad-lines.js";
import { abandon, peekBytes } from "../formats/chunks.js";
import { readBytes } from "../formats/compression.js";
import { announcedHeaderBytes, LENGTH_BYTES } from "../formats/tensor-file-header.js";
import { TensorReader } from "../formats/tensor-file.js";
import { fromTensorFile, type VectorsContent } from "./store.js";
import { kindsBySpelling } from "./titles.js";
import { Vectors } from "./vectors.js";

export interface LoadVectorsOptions extends RunOptions {
  /** Of a word2vec or GloVe file. The default is UTF-8. */
  encoding?: string;
  skipBadLines?: boolean;
  /** Told of rows of such a file that were left out. */
  onNotice?(notice: string): void;
}

const SIGNATURE_BYTES = LENGTH_BYTES + 1;
const isStored = (start: Uint8Array) => announcedHeaderBytes(start) !== undefined;

async function importRows(input: Input, options: LoadVectorsOptions): Promise<VectorsContent> {
  const { readWord2vec } = await import("../formats/word2vec-reader.js");
  const badLines = new BadLines(options.skipBadLines);
  const { labels, dim, rows, repeats } = await readWord2vec(input, { encoding: options.encoding, badLines });
  const notices = [
    ...(repeats > 0 ? [`${input.name}: vectors left out because their label came earlier: ${repeats}.`] : []),
    ...(badLines.count > 0 ? [`${input.name}: bad vectors skipped: ${badLines.count}.`, ...badLines.examples] : []),
  ];
  for (const notice of notices) options.onNotice?.(notice);
  return { labels, dim, rows, kinds: kindsBySpelling(labels), metric: "cosine" };
}

async function fromStored(platform: Platform, input: Input, options: RunOptions): Promise<Vectors> {
  const file = await TensorReader.open(platform, input);
  if (file.kind === "vectors") return new Vectors(platform, await fromTensorFile(file), options);
  throw new InputError(`this is a ${file.kind}, and holds no vectors to query.`, { file: file.name });
}

/** Opens stored vectors, a graph model's entities, or a word2vec or GloVe file, which may be compressed. */
export async function loadVectors(platform: Platform, source: Source, options: LoadVectorsOptions = {}) {
  const input = await platform.open(source, options.signal);
  if (input.slice && isStored(await input.slice(0, SIGNATURE_BYTES))) return fromStored(platform, input, options);

  const { start, all } = await peekBytes(readBytes(input), SIGNATURE_BYTES);
  const stream = { name: input.name, chunks: all };
  try {
    if (isStored(start)) return await fromStored(platform, stream, options);
    return new Vectors(platform, await importRows(stream, options), options);
  } finally {
    await abandon(all);
  }
}
