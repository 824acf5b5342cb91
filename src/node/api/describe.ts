import type { Source } from "../../core/io.js";
import type { Graph } from "../../graph/graph.js";
import type { Description } from "../../models/describe.js";
import { isFile } from "../paths.js";
import { platform } from "../platform.js";
import { readGraph } from "./graphs.js";

export type { Description };

/** The sizes, relations and settings of a stored model, stored vectors, or a graph, which `read` reads. */
export async function describe(
  source: Source,
  read: (source: Source) => Promise<Graph> = readGraph,
): Promise<Description> {
  const { describeGraph, describeStored } = await import("../../models/describe.js");
  const rereads =
    typeof source === "string" ? await isFile(source) : source instanceof Blob || source instanceof Uint8Array;
  // A URL is told by its name, so that no graph is downloaded twice.
  if (rereads || /^\w+:\/\/[^?#]*\.safetensors($|[?#])/.test(String(source))) {
    const { sniffTensorFile } = await import("../../formats/tensor-sniff.js");
    const { TensorReader } = await import("../../formats/tensor-file.js");
    const { isStored, input } = await sniffTensorFile(await platform.open(source));
    // By its name too, so that a damaged model is not read as a table.
    if (isStored || input.name.endsWith(".safetensors"))
      return describeStored(await TensorReader.open(platform, input));
  }
  return describeGraph(await read(source));
}
