import type { Input, Source } from "../../core/io.js";
import { asSource } from "../../core/sources.js";
import { BUILT_IN } from "../../formats/graphs/graph-formats.js";
import type { Description } from "../../models/describe.js";
import { openVectors } from "../given-vectors.js";
import { platform } from "../platform.js";
import { readGraph, type ReadGraphOptions } from "./graphs.js";
import type { LoadVectorsOptions } from "./vectors.js";

export type { Description };
export type DescribeOptions = ReadGraphOptions & LoadVectorsOptions;

/** What an input holds, by its first bytes and its name. Use the `input` that comes back: a stream is read once. */
async function sniff(opened: Input): Promise<{ holds: "stored" | "word2vec" | "graph"; input: Input }> {
  const { isStored, input } = await (await import("../../formats/stored/sniff.js")).sniffUnpacked(opened);
  // By its name too, so that a damaged model is not read as a table.
  if (isStored || input.name.endsWith(".safetensors")) return { holds: "stored", input };
  const sniffed = await (await import("../../formats/exchange/word2vec-sniff.js")).sniffWord2vec(input);
  return { holds: sniffed.isWord2vec ? "word2vec" : "graph", input: sniffed.input };
}

/** The sizes, relations and settings of a graph, a stored model or vectors, or a word2vec or GloVe file. */
export async function describe(source: Source, options: DescribeOptions = {}): Promise<Description> {
  const { describeGraph, describeStored } = await import("../../models/describe.js");
  const asGraph = async (given: Source) => describeGraph(await readGraph(given, options));
  if (source === BUILT_IN || (await platform.list(source))) return asGraph(source);
  const opened = await platform.open(source, options.signal);
  const { holds, input } = await sniff(opened);
  if (holds === "stored") {
    const { TensorReader } = await import("../../formats/stored/reader.js");
    return describeStored(await TensorReader.open(platform, input));
  }
  if (holds === "word2vec" && !options.format && !options.delimiter) {
    const { size, dim, metric } = await openVectors(asSource(input), options);
    return { kind: "vectors", labels: size, dim, metadata: { metric } };
  }
  // A pipe cannot be opened again. A file is, since Parquet is read in place.
  if (!opened.slice) return asGraph(asSource(input));
  await (await import("../../formats/bytes/chunks.js")).abandon(input.chunks);
  return asGraph(source);
}
