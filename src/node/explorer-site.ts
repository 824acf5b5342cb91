// The explorer's files: all that its server gives out, and all that a static copy holds.
import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import type { Chunks } from "../core/io.js";
import { type Site, SITE_FILES } from "../core/site.js";
import { streamChunks } from "../core/sources.js";
import { through } from "../formats/bytes/chunks.js";
import { factEncoder } from "../formats/graphs/write-graph.js";
import { openTensorFile, type TensorReader } from "../formats/stored/reader.js";
import type { TensorFile } from "../formats/stored/tensors.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import { allFacts } from "../graph/fact-set.js";
import { type Graph, selectFacts } from "../graph/graph.js";
import * as models from "../models/store.js";
import { Attachments } from "../vectors/attachments.js";
import * as vectors from "../vectors/store.js";
import { isFile } from "./paths.js";
import { platform } from "./platform.js";
import { readWordnet, wordnetFolder } from "./wordnet.js";
import { writeFolder } from "./writing.js";

/** Each file by its path, read or made when it is asked for. */
export type SiteFiles = Map<string, () => Chunks>;

/** These give the page threads. */
export const ISOLATING_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const stored = (path: string) =>
  async function* () {
    yield* (await platform.open(path)).chunks;
  };

/** Of the attachments of vectors, the page needs only the anchor dictionary. Those for updates give a graph's facts away. */
async function withoutFacts(file: TensorReader): Promise<TensorFile> {
  if (file.kind === "model") return models.toTensorFile(await models.fromTensorFile(file), true);
  const dictionary = file.names.filter((name) => name.startsWith("anchors."));
  const attachments = Attachments.storedIn(file, dictionary);
  const content = await vectors.fromTensorFile(file);
  // An update would now count wrongly, and refuses vectors that have no settings.
  return vectors.toTensorFile({ ...content, attachments, metadata: { ...content.metadata, settings: undefined } });
}

const leanCopy = (path: string) =>
  async function* () {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    // A failure aborts the stream, and so reaches its reader.
    writeTensorFile(platform, writable, await withoutFacts(await openTensorFile(platform, path))).catch(() => {});
    yield* streamChunks(readable);
  };

const text = (content: string) => () => [new TextEncoder().encode(content)];

/** The facts that have a kind of animal at either end. */
function animalFacts(graph: Graph): Uint32Array {
  const facts = allFacts(graph);
  const hasInstance = graph.relations.find("has_instance");
  const animals = new Set([graph.entities.resolve("animal_1", "entity")]);
  for (let known = 0; known < animals.size;) {
    known = animals.size;
    for (let at = 0; at < facts.length; at += 3) {
      if (facts[at + 1] === hasInstance && animals.has(facts[at])) animals.add(facts[at + 2]);
    }
  }
  return selectFacts(facts, (index) => animals.has(facts[3 * index]) || animals.has(facts[3 * index + 2]));
}

/** None where the optional package is missing. */
function wordnetSamples(): SiteFiles {
  let reading: Promise<Graph> | undefined;
  const sample = (select: (graph: Graph) => Uint32Array) =>
    async function* () {
      const graph = await (reading ??= readWordnet());
      yield* through(new CompressionStream("gzip"), factEncoder(graph.entities, graph.relations, {})(select(graph)));
    };
  try {
    return new Map([
      [SITE_FILES.wordnetLicence, stored(join(wordnetFolder(), "..", "LICENSE"))],
      [SITE_FILES.animals, sample(animalFacts)],
      [SITE_FILES.wordnet, sample(allFacts)],
    ]);
  } catch (error) {
    if (error instanceof InputError) return new Map();
    throw error;
  }
}

/** Refuses a model that the page could not open. A `lean` site has it less its facts. */
export async function siteFiles(model?: string, { lean = false } = {}): Promise<SiteFiles> {
  const files = wordnetSamples();
  const site: Site = { wordnet: files.size > 0, model: model && basename(model) };
  files.set(SITE_FILES.site, text(JSON.stringify(site)));
  if (model !== undefined) {
    const { kind } = await openTensorFile(platform, model);
    if (!(await isFile(model)) || !["model", "vectors"].includes(kind)) {
      throw new InputError("give a file on this machine that kbvec train or kbvec accumulate wrote.", { file: model });
    }
    files.set(SITE_FILES.model, lean ? leanCopy(model) : stored(model));
  }
  const dist = dirname(createRequire(import.meta.url).resolve("#worker"));
  for (const [prefix, folder] of Object.entries({ "": join(dist, "explorer"), "kbvec/": join(dist, "browser") })) {
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile()) files.set(prefix + relative(folder, path).replaceAll(sep, "/"), stored(path));
    }
  }
  return files;
}

/** Writes the page as static files, into a new or empty folder. Netlify and Cloudflare Pages read `_headers`. */
export async function writeSite(files: SiteFiles, folder: string): Promise<void> {
  const headers = Object.entries(ISOLATING_HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
  const all: SiteFiles = new Map([...files, ["_headers", text(`/*\n${headers.join("")}`)]]);
  await writeFolder(
    folder,
    Array.from(all, ([name, read]) => [name, read()]),
  );
}
