import { mkdir, readdir, realpath, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { InputError } from "../core/errors.js";
import type { Chunks, Target } from "../core/io.js";
import { encodeNames, factEncoder, factFormatOf, suitsTsv, type FactOptions } from "../formats/write-graph.js";
import { allFacts } from "../graph/fact-set.js";
import type { Graph } from "../graph/graph.js";
import { explainFailure, files, temporaryName } from "./files.js";

export async function writeGraph(graph: Graph, target: Target, options: FactOptions = {}): Promise<void> {
  const name = typeof target === "string" ? target : "";
  const format = options.format ?? factFormatOf(name);
  await writeCompressing(target, factEncoder(graph.entities, graph.relations, { ...options, format })(allFacts(graph)));
}

/** Writes the chunks, through gzip if the target is a path that ends in `.gz`. */
export async function writeCompressing(target: Target, chunks: Chunks): Promise<void> {
  const isGzip = typeof target === "string" && /\.gz$/i.test(target);
  // A failure anywhere in the pipeline reaches whoever reads its end.
  await files.write(target, isGzip ? pipeline(Readable.from(chunks), createGzip(), () => {}) : chunks);
}

/** Makes a hidden folder beside `folder`, which must be new or empty, to be renamed to it. */
async function stageFolder(folder: string): Promise<{ real: string; staged: string }> {
  const real = await realpath(folder).catch(() => resolve(folder));
  const entries = await readdir(real).catch((error) => (error.code === "ENOENT" ? [] : Promise.reject(error)));
  if (entries.length > 0)
    throw new InputError("the folder is not empty. Name a new one, or empty it first.", { file: folder });
  const staged = temporaryName(real);
  await mkdir(staged);
  return { real, staged };
}

/** Fails now if `writeSplits` would fail to start. */
export async function checkSplitFolder(folder: string): Promise<void> {
  const { staged } = await stageFolder(folder).catch((error) => Promise.reject(explainFailure(error, folder, "write")));
  await rm(staged, { recursive: true });
}

export async function writeSplits(graph: Graph, folder: string): Promise<string[]> {
  const { entities, relations } = graph;
  const format = suitsTsv(entities, relations) ? "tsv" : "jsonl";
  const encode = factEncoder(entities, relations, { format });
  const contents = new Map<string, Iterable<Uint8Array>>();
  for (const [split, facts] of Object.entries({ train: graph.facts, valid: graph.valid, test: graph.test })) {
    if (facts) contents.set(`${split}.${format}`, encode(facts));
  }
  if (entities.hasDisplayNames() || relations.hasDisplayNames())
    contents.set("names.csv", encodeNames([entities, relations]));

  try {
    const { real, staged } = await stageFolder(folder);
    try {
      for (const [name, chunks] of contents) await files.write(join(staged, name), chunks);
      await rename(staged, real);
    } finally {
      await rm(staged, { recursive: true, force: true });
    }
  } catch (error) {
    throw explainFailure(error, folder, "write");
  }
  return [...contents.keys()].map((name) => join(folder, name));
}
