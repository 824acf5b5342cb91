import { mkdir, readdir, realpath, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import type { Chunks } from "../core/io.js";
import { encodeNames, factEncoder, suitsTsv } from "../formats/write-graph.js";
import type { Graph } from "../graph/graph.js";
import { explainFailure, files, temporaryName } from "./files.js";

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

/** Writes files into a new or empty folder, all or nothing. */
export async function writeFolder(folder: string, contents: Iterable<[name: string, chunks: Chunks]>): Promise<void> {
  try {
    const { real, staged } = await stageFolder(folder);
    try {
      for (const [name, chunks] of contents) {
        await mkdir(dirname(join(staged, name)), { recursive: true });
        await files.write(join(staged, name), chunks);
      }
      await rename(staged, real);
    } finally {
      await rm(staged, { recursive: true, force: true });
    }
  } catch (error) {
    throw explainFailure(error, folder, "write");
  }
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

  await writeFolder(folder, contents);
  return [...contents.keys()].map((name) => join(folder, name));
}
