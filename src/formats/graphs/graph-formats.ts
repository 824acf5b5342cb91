import { uncompressedName } from "../bytes/file-names.js";

export const GRAPH_FORMATS = ["delimited", "jsonl", "json", "parquet", "ntriples", "nquads", "turtle", "trig"] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

const ENDINGS: Record<GraphFormat, string[]> = {
  delimited: ["tsv", "csv", "tab"],
  jsonl: ["jsonl", "ndjson"],
  json: ["json"],
  parquet: ["parquet"],
  ntriples: ["nt"],
  nquads: ["nq", "tql"],
  turtle: ["ttl"],
  trig: ["trig"],
};

/** The format that a file's name gives, as `facts.nt.bz2` does. */
export function formatOfName(name: string): GraphFormat | undefined {
  const ending = /\.(\w+)$/.exec(uncompressedName(name))?.[1].toLowerCase() ?? "";
  return GRAPH_FORMATS.find((format) => ENDINGS[format].includes(ending));
}

const RDF_FORMATS = new Set<GraphFormat | undefined>(["ntriples", "nquads", "turtle", "trig"]);

export const hasRdfName = (name: string): boolean => RDF_FORMATS.has(formatOfName(name));

/** What stands for the built-in graph in place of a path. */
export const BUILT_IN = "wordnet";
