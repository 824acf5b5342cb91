import type { Source } from "../../core/io.js";
import { asSource } from "../../core/sources.js";
import { BUILT_IN } from "../../formats/graph-formats.js";
import type { Graph } from "../../graph/graph.js";
import type { Description } from "../../models/describe.js";
import { platform } from "../platform.js";
import { readGraph } from "./graphs.js";

export type { Description };

/** The sizes, relations and settings of a stored model, stored vectors, or a graph, which `read` reads. */
export async function describe(
  source: Source,
  read: (source: Source) => Promise<Graph> = readGraph,
): Promise<Description> {
  const { describeGraph, describeStored } = await import("../../models/describe.js");
  if (source === BUILT_IN || (await platform.list(source))) return describeGraph(await read(source));
  const { sniffUnpacked } = await import("../../formats/tensor-sniff.js");
  const opened = await platform.open(source);
  const { isStored, input } = await sniffUnpacked(opened);
  // By its name too, so that a damaged model is not read as a table.
  if (isStored || input.name.endsWith(".safetensors")) {
    const { TensorReader } = await import("../../formats/tensor-file.js");
    return describeStored(await TensorReader.open(platform, input));
  }
  // A pipe cannot be opened again. A file is, since Parquet is read in place.
  if (!opened.slice) return describeGraph(await read(asSource(input)));
  await (await import("../../formats/chunks.js")).abandon(input.chunks);
  return describeGraph(await read(source));
}
