// Types and class trees: two columns, pairs in memory, or the statements of an RDF file.
import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { COMMON_PREFIXES } from "../../core/iri.js";
import { toLabel } from "../../core/spelling.js";
import { StringList } from "../../core/strings.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { hasRdfName } from "../graphs/graph-formats.js";
import type { readRows } from "../graphs/read-graph.js";
import { readPairs } from "../tables/read-lists.js";

export const TYPE = new Set(["rdf:type", "wdt:P31"]);
export const SUBCLASS = new Set(["rdfs:subClassOf", "wdt:P279"]);

/** Calls back with each pair of a two-column table. */
export type Pairs = (visit: (first: string, second: string) => void) => void;

/** A file of two columns, an RDF file, or the pairs themselves. */
export type PairSource = Source | readonly (readonly [string, string])[];

interface Options {
  encoding?: string;
  signal?: AbortSignal;
  badLines: BadLines;
}

function nameOf(source: Source): string {
  if (source instanceof File) return source.name;
  return typeof source === "string" || source instanceof URL ? String(source) : "";
}

const iriOf = (name: string) => name.replace(/^(\w+):/, (_, prefix) => COMMON_PREFIXES.get(prefix)!);

type Statements = Awaited<ReturnType<typeof readRows>>;

/** The subject and object of each statement with one of the `properties`. Undefined where there is none. */
export function statedPairs(
  { entities, relations, triples }: Statements,
  properties: ReadonlySet<string>,
): Pairs | undefined {
  const names = new Set([...properties].flatMap((name) => [name, iriOf(name)]));
  const wanted = Array.from(relations, (relation) => names.has(relation));
  if (!wanted.includes(true)) return undefined;
  return (visit) => {
    for (let at = 0; at < triples.length; at += 3) {
      if (wanted[triples[at + 1]]) visit(entities.at(triples[at]), entities.at(triples[at + 2]));
    }
  };
}

async function readStatements(files: Files, source: Source, properties: ReadonlySet<string>, options: Options) {
  const { readRows } = await import("../graphs/read-graph.js");
  const { encoding, signal, badLines } = options;
  const rows = await readRows(files, source, { encoding, signal, skipBadLines: badLines.skip });
  badLines.count += rows.report?.skippedLines ?? 0;
  const pairs = statedPairs(rows, properties);
  if (pairs) return pairs;
  const advice = "Pass other facts as --graph.";
  throw new InputError(`it has no ${[...properties].join(" or ")} statements. ${advice}`, { file: nameOf(source) });
}

/**
 * Reads the pairs now, so that a fault in them is not found after hours of corpus. Of an RDF file, they are the
 * statements with one of the `properties`.
 */
export async function loadPairs(
  files: Files,
  source: PairSource | undefined,
  properties: ReadonlySet<string>,
  options: Options,
): Promise<Pairs | undefined> {
  if (source === undefined) return undefined;
  const cells = new StringList();
  const add = (first: string, second: string) => [first, second].forEach((cell) => cells.push(toLabel(cell)));
  if (Array.isArray(source)) for (const [first, second] of source) add(first, second);
  else if (hasRdfName(nameOf(source as Source))) return readStatements(files, source as Source, properties, options);
  else await readPairs(files, source as Source, add, options);
  return (visit) => {
    for (let at = 0; at < cells.size; at += 2) visit(cells.at(at), cells.at(at + 1));
  };
}
