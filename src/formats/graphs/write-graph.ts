import { InputError, OptionError } from "../../core/errors.js";
import type { Files, Target } from "../../core/io.js";
import type { Labels } from "../../core/labels.js";
import { checkChoice } from "../../core/options.js";
import { StringList } from "../../core/strings.js";
import { allFacts } from "../../graph/fact-set.js";
import type { Facts, Graph } from "../../graph/graph.js";
import { writeCompressing } from "../bytes/chunks.js";
import { mayHeadColumn, maySpellInitials } from "../tables/columns.js";
import { guardLabel } from "../tables/spreadsheet.js";
import { formatOfName } from "./graph-formats.js";

const FACT_FORMATS = ["tsv", "ntriples", "jsonl"] as const;
export type FactFormat = (typeof FACT_FORMATS)[number];

export interface FactOptions {
  /** TSV by default. */
  format?: FactFormat;
  /** In N-Triples, what goes before a label that is no IRI. The default is `urn:kbvec:`. */
  base?: string;
}

/** A line is `open`, three terms with `between` between them, and `close`. */
interface Syntax {
  open: string;
  between: string;
  close: string;
  term(label: string): string;
}

const PIECE_FACTS = 4096;
const PIECE_BYTES = 1 << 18;
const NOT_IN_IRI = /[^!-\uffff]|[<>"{}|^`\\]/g;
const isIri = (label: string) => /^[a-z][a-z\d+.-]*:/i.test(label) && label.search(NOT_IN_IRI) < 0;

function rdfTerm(label: string, base: string): string {
  if (/^_:\S+$/.test(label)) {
    // A dot starts an escape, and every character that a blank node's label cannot have gets one.
    return `_:${label.slice(2).replace(/^-|[^\w-]/g, (unit, at) => `${at === 0 ? "_" : ""}.${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}`;
  }
  return `<${isIri(label) ? label : base + encodeURIComponent(label)}>`;
}

function tsvTerm(label: string): string {
  if (!/[\t\r\n]/.test(label)) return guardLabel(label);
  throw new InputError(
    `TSV cannot hold the tab or line break in ${JSON.stringify(label)}. Write JSON lines or N-Triples.`,
  );
}

function syntaxOf({ format = "tsv", base = "urn:kbvec:" }: FactOptions): Syntax {
  checkChoice("format", format, FACT_FORMATS);
  if (!isIri(base)) throw new OptionError(`base must be an absolute IRI, not "${base}".`);
  if (format === "jsonl") return { open: "[", between: ",", close: "]\n", term: (label) => JSON.stringify(label) };
  if (format === "ntriples") return { open: "", between: " ", close: " .\n", term: (label) => rdfTerm(label, base) };
  return { open: "", between: "\t", close: "\n", term: tsvTerm };
}

/** The format to write under a name: TSV, unless the name says another. */
export function factFormatOf(name: string): FactFormat {
  const format = formatOfName(name) ?? "delimited";
  if (format === "jsonl") return format;
  if (format === "parquet" || format === "json" || /\.(csv|bz2|zst)(\.gz)?$/i.test(name)) {
    throw new OptionError(
      `Cannot write "${name}". Facts are written as .tsv, .nt or .jsonl, each with or without .gz.`,
    );
  }
  return format === "delimited" ? "tsv" : "ntriples";
}

/** Gives a function that writes one triple of labels as a line, with its line break. */
export function tripleFormatter(options: FactOptions = {}): (head: string, relation: string, tail: string) => string {
  const { open, between, close, term } = syntaxOf(options);
  return (head, relation, tail) => open + term(head) + between + term(relation) + between + term(tail) + close;
}

/** Whether TSV with these labels reads back the same. */
export function suitsTsv(entities: Labels, relations: Labels): boolean {
  // oxlint-disable-next-line no-control-regex
  const awkward = /[\0-\x1f]|^BZh\d/;
  // A fact could pass for a header, or the file for one that has quotes round every cell.
  if (maySpellInitials(entities, relations)) return false;
  const mayBeHeader = Iterator.from(relations).some(mayHeadColumn);
  let roleNames = 0;
  for (const label of entities) {
    if (awkward.test(label) || (mayBeHeader && mayHeadColumn(label) && ++roleNames > 1)) return false;
  }
  return !Iterator.from(relations).some((label) => awkward.test(label) || label.startsWith('"'));
}

/** Writes facts as lines. Each label is encoded once, and lines are put together from its bytes. */
export function factEncoder(
  entities: Labels,
  relations: Labels,
  options: FactOptions = {},
): (facts: Facts) => Generator<Uint8Array> {
  const { open, between, close, term } = syntaxOf(options);
  const terms = new StringList();
  for (const label of entities) terms.push(term(label));
  for (const label of relations) terms.push(between + term(label) + between);
  const [openId, breakId, closeId] = [open, close + open, close].map((text) => terms.push(text));
  const firstRelation = entities.size;

  return function* (facts) {
    const ids = new Int32Array(1 + 4 * PIECE_FACTS).fill(openId);
    for (let at = 0; at < facts.length;) {
      let count = 1;
      for (; at < facts.length && count < ids.length; at += 3) {
        ids[count++] = facts[at];
        ids[count++] = firstRelation + facts[at + 1];
        ids[count++] = facts[at + 2];
        ids[count++] = breakId;
      }
      ids[count - 1] = closeId;
      yield terms.join(ids.subarray(0, count));
    }
  };
}

/** The display names as CSV with a header, which `names` reads. */
export function* encodeNames(tables: readonly Labels[]): Generator<Uint8Array> {
  const quote = (text: string) => `"${guardLabel(text).replaceAll('"', '""')}"`;
  let text = "label,name\n";
  for (const labels of tables) {
    for (let id = 0; labels.named && id < labels.size; id++) {
      const name = labels.nameOf(id);
      if (name) text += `${quote(labels.at(id))},${quote(name)}\n`;
      if (text.length < PIECE_BYTES) continue;
      yield new TextEncoder().encode(text);
      text = "";
    }
  }
  yield new TextEncoder().encode(text);
}

export async function writeGraph(files: Files, graph: Graph, target: Target, options: FactOptions): Promise<void> {
  const format = options.format ?? factFormatOf(typeof target === "string" ? target : "");
  const encode = factEncoder(graph.entities, graph.relations, { ...options, format });
  await writeCompressing(files, target, encode(allFacts(graph)));
}
