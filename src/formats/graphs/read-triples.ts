import { InputError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { abandon, peek, peekBytes } from "../bytes/chunks.js";
import { readBytes } from "../bytes/compression.js";
import { readText, splitLines } from "../bytes/text.js";
import { formatOfName, type GraphFormat } from "./graph-formats.js";
import { readJsonArray, readJsonLines } from "./json-triples.js";
import type { RdfReading } from "./rdf-triples.js";
import { readDelimitedTriples } from "./triple-table.js";

export interface FileReading extends RdfReading {
  format?: GraphFormat;
  encoding?: string;
  signal?: AbortSignal;
}

const OPENING_CHARACTERS = 1 << 16;

/** How the first line that is no comment looks in each format. Anything else is delimited text. */
const OPENINGS: [GraphFormat | "xml", RegExp][] = [
  ["json", /^\[\s*($|[[{]\s*("|$)|\]$)/],
  ["jsonl", /^(\{\s*".*\}|\[\s*["\d].*,.*\])$/s],
  ["xml", /^<(\?xml\b|!doctype\b|[\w:]+( +xmlns|>$))/i],
  ["trig", /^(@?prefix\s+[^\s:]*:\s*<|@?base\s+<)/i],
  ["nquads", /^(<[^\s>]*>|_:\S+)\s+<[^\s>]*>\s+[<"_].*\.$/s],
];

function formatOfText(opening: string) {
  const first = opening.split(/[\r\n]/).find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  return OPENINGS.find(([, pattern]) => pattern.test(first.trim()))?.[0];
}

/** Adds one file's triples to the collector. Its format is the one asked for, or as its name or its start says. */
export async function readTriples(input: Input, reading: FileReading): Promise<void> {
  const stated =
    reading.format ?? formatOfName(input.name) ?? (reading.delimiter === undefined ? undefined : "delimited");
  const { start, all: chunks } = await peekBytes(input.chunks, 5);
  const parquetStart = String.fromCharCode(...start) === "PAR1\x15";
  if (stated === "parquet" || parquetStart) {
    const { readParquetTriples } = await import("./parquet-triples.js");
    const stored = parquetStart ? { ...input, chunks } : { name: input.name, chunks: readBytes({ ...input, chunks }) };
    return readParquetTriples(stored, reading, reading.signal).finally(() => abandon(chunks));
  }

  const { seen, all: texts } = await peek(
    readText({ ...input, chunks }, reading),
    OPENING_CHARACTERS,
    (text) => text.length,
  );
  const apparent = formatOfText(seen.join("").slice(0, OPENING_CHARACTERS));
  // People give both kinds of JSON either ending.
  const eitherJson = !reading.format && stated?.startsWith("json") && apparent?.startsWith("json");
  const format = (eitherJson ? apparent : (stated ?? apparent)) ?? "delimited";
  const lines = splitLines(input.name, texts);
  try {
    if (format === "xml") {
      throw new InputError(
        "XML and HTML are not read. Convert RDF/XML to Turtle or N-Triples first, or give a MediaWiki dump to kbvec accumulate.",
        {
          file: input.name,
        },
      );
    }
    if (format === "delimited") await readDelimitedTriples(lines, reading);
    else if (format === "jsonl") await readJsonLines(lines, reading);
    else if (format === "json") await readJsonArray(texts, reading);
    else if (format !== "parquet") await (await import("./rdf-triples.js")).readRdfTriples(lines, format, reading);
  } finally {
    await abandon(texts);
  }
}
