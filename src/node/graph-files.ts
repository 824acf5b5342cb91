import { join } from "node:path";
import { encodeNames, factEncoder, suitsTsv } from "../formats/graphs/write-graph.js";
import type { Graph } from "../graph/graph.js";
import { writeFolder } from "./writing.js";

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
  return Array.from(contents.keys(), (name) => join(folder, name));
}
