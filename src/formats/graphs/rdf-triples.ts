import { DataFactory, Parser, type Quad, type Term, type Token } from "n3";
import { InputError, LimitError } from "../../core/errors.js";
import { COMMON_PREFIXES } from "../../core/iri.js";
import { toLabel } from "../../core/spelling.js";
import { type Lines, MAX_LINE } from "../bytes/text.js";
import type { Reading } from "./triple-table.js";

const SYNTAXES = { ntriples: "N-Triples", nquads: "N-Quads", turtle: "Turtle", trig: "TriG" };
export type RdfFormat = keyof typeof SYNTAXES;

export interface RdfReading extends Reading {
  /** What relative IRIs are resolved against. */
  base?: string;
  /** Counts files from 0, to keep their blank nodes apart. */
  scope: number;
  onBlankNode(): void;
  /** Called for each statement that is left out because its object is no entity. `rdfs:label` gives a `name`. */
  onLiteral(subject: string, name?: { text: string; language: string }): void;
}

const MAX_NESTING = 1000;
const RDFS_LABEL = `${COMMON_PREFIXES.get("rdfs")}label`;

const IRI = '[a-zA-Z][a-zA-Z\\d+.-]*:[^\\0- <>"{}|^`\\\\]*';
const ASCII_IRI = "[a-z]+:[!#-;=?-[\\]_a-z~]*";
const LITERAL = `"([^"\\\\]*)"(?:@([a-zA-Z]{1,8}(?:-[a-zA-Z\\d]{1,8})?)|\\^\\^<http://www\\.w3\\.org/2001/XMLSchema#\\w+>)?`;
/** A whole statement without escapes or blank nodes, as nearly all lines of a dump are. These need no parser. */
const PLAIN = new RegExp(
  `^<(${IRI})>[ \\t]<(${IRI})>[ \\t](?:<(${IRI})>|${LITERAL})([ \\t]<${IRI}>)?[ \\t]?\\.[ \\t]*$`,
);

/** The commonest of those, a link in ASCII, whose IRIs are labels as they stand. */
const ASCII_LINK = new RegExp(`^<(${ASCII_IRI})> <(${ASCII_IRI})> <(${ASCII_IRI})> \\.$`);

/** In Turtle, a line that leaves nothing open for the next: no directive, graph, comment or long string. */
function standsAlone(line: string): boolean {
  if (!/^(<|_:)/.test(line) || !line.trimEnd().endsWith(".") || line.includes('"""')) return false;
  const outside = line.replace(/\\./g, "\\").replace(/<[^<>]*>|"[^"]*"/g, "");
  return !/[#{'\\]/.test(outside) && outside.split(/[[(]/).length <= MAX_NESTING;
}

function causeOf(error: Error, format: RdfFormat): string {
  return `not valid ${SYNTAXES[format]}: ${error.message.replace(/ on line \d+\.$/, "")}.`;
}

/** Hands statements to the collector. */
class Statements {
  readonly parser: Parser;

  constructor(
    readonly format: RdfFormat,
    readonly reading: RdfReading,
  ) {
    // No label in a file has `[` or `@`, so neither an unnamed node nor one of another file can meet it.
    const scope = reading.scope > 0 ? `@${reading.scope + 1}` : "";
    let unnamed = 0;
    const blankNode = (name?: string) => {
      reading.onBlankNode();
      return DataFactory.blankNode((name?.slice(1) ?? `[${++unnamed}]`) + scope);
    };
    const factory = { ...DataFactory, blankNode };
    this.parser = new Parser({ format: SYNTAXES[format], baseIRI: reading.base, blankNodePrefix: "b", factory });
  }

  /** Reads a line as a document of its own. False if it is not one, and the next lines may complete it. */
  addLine(text: string, line: number): boolean {
    const { format, reading } = this;
    const link = ASCII_LINK.exec(text);
    if (link) {
      reading.collector.add(link[1], link[2], link[3], line);
      return true;
    }
    const plain = PLAIN.exec(text);
    if (plain && (plain[6] === undefined || format === "nquads")) {
      if (plain[3] === undefined) this.#addLiteral(plain[1], plain[2], plain[4], plain[5]?.toLowerCase() ?? "");
      else reading.collector.add(toLabel(plain[1]), toLabel(plain[2]), toLabel(plain[3]), line);
      return true;
    }
    if (/^[ \t]*(#|$)/.test(text)) return true;
    if ((format === "turtle" || format === "trig") && !standsAlone(text)) return false;
    let quads: Quad[] = [];
    try {
      quads = this.parser.parse(text);
    } catch (error) {
      reading.badLines.report(causeOf(error as Error, format), { file: reading.file, line });
    }
    for (const quad of quads) this.add(quad, line);
    return true;
  }

  add({ subject, predicate, object }: Quad, line: number): void {
    const labelOf = ({ termType, value }: Term) => (termType === "BlankNode" ? `_:${value}` : toLabel(value) || "<>");
    if (object.termType === "Literal")
      this.#addLiteral(labelOf(subject), predicate.value, object.value, object.language);
    else if ((object.termType as string) === "Quad") this.reading.onLiteral(labelOf(subject));
    else this.reading.collector.add(labelOf(subject), labelOf(predicate), labelOf(object), line);
  }

  #addLiteral(subject: string, predicate: string, text: string, language: string): void {
    this.reading.onLiteral(subject, predicate === RDFS_LABEL ? { text, language } : undefined);
  }
}

/** Starts parsing Turtle or TriG at a line. The result takes text, and then `undefined` for the end. */
function startDocument(statements: Statements, firstLine: number): (text?: string) => void {
  const { format, reading } = statements;
  const { file, collector } = reading;
  const placeOf = (line = 1) => ({ file, line: firstLine + line - 1 });
  let depth = 0;
  let lastLine = 1;
  let unparsed = 0;
  let failure: Error | undefined;
  const callbacks = {
    onQuad(error: (Error & { context?: { line: number } }) | null, quad: Quad | null) {
      if (quad) statements.add(quad, placeOf(lastLine).line);
      if (!error) return;
      const remedy = reading.badLines.skip
        ? "Statements here span lines, so none can be skipped. Fix it."
        : "Fix the statement.";
      failure ??= new InputError(`${causeOf(error, format)} ${remedy}`, placeOf(error.context?.line));
    },
    onPrefix(prefix: string, { value }: Term) {
      collector.entities.addPrefix(prefix, value);
      collector.relations.addPrefix(prefix, value);
    },
    onToken({ type, line }: Token) {
      unparsed = 0;
      lastLine = line;
      if (type === "]" || type === ")" || type === "|}") depth--;
      else if ((type === "[" || type === "(" || type === "{|") && ++depth > MAX_NESTING) {
        failure ??= new LimitError(`${file}:${placeOf(line).line}: brackets nest past the limit of ${MAX_NESTING}.`);
        throw failure;
      }
    },
  };
  // The parser asks only this much of a stream, and parses what it is given at once.
  const listeners: Record<string, (text?: string) => void> = {};
  const stream = { on: (event: string, listener: () => void) => (listeners[event] = listener) };
  statements.parser.parse(stream as never, callbacks as never);
  return (text) => {
    unparsed += text?.length ?? 0;
    listeners[text === undefined ? "end" : "data"](text);
    if (failure) throw failure;
    if (unparsed > 4 * MAX_LINE) {
      throw new LimitError(
        `${file}:${placeOf(lastLine).line}: a string passes the limit of ${4 * MAX_LINE} characters. Is it closed?`,
      );
    }
  };
}

/**
 * Reads links between entities; graph names are ignored. Dumps in Turtle often hold one statement a line, so a file
 * is read by lines, and its bad ones can be skipped, up to its first line that needs others.
 */
export async function readRdfTriples(
  batches: AsyncIterable<Lines>,
  format: RdfFormat,
  reading: RdfReading,
): Promise<void> {
  const statements = new Statements(format, reading);
  let feed: ((text?: string) => void) | undefined;
  for await (const { first, lines } of batches) {
    let at = 0;
    if (!feed) while (at < lines.length && statements.addLine(lines[at], first + at)) at++;
    if (at === lines.length) continue;
    feed ??= startDocument(statements, first + at);
    feed(`${lines.slice(at).join("\n")}\n`);
  }
  feed?.();
}
