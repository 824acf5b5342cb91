import { toLabel } from "../../core/spelling.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { abandon, peek } from "../bytes/chunks.js";
import { type Lines, MAX_LINE } from "../bytes/text.js";
import { type Dialect, findDialect, SEPARATOR_HINT, type TableShape } from "./dialect.js";

/** How many rows at the top of a table decide its delimiter and its columns. */
const SAMPLE_ROWS = 200;
/** A quote that is still open after so many lines was never meant to enclose them. */
const MAX_CELL_LINES = 1000;

/** Cells are labels: trimmed and normalised. Empty ones at the end are dropped. */
export interface Row {
  cells: string[];
  line: number;
}

export type RowHandler = (cells: string[], line: number) => void;

/** The first lines with any text, and all the batches from the start. */
async function sampleLines(batches: AsyncIterable<Lines>) {
  const filled = ({ lines }: Lines) => lines.filter((line) => line.trim() !== "");
  const { seen, all } = await peek(batches, SAMPLE_ROWS, (batch) => filled(batch).length);
  return { sample: seen.flatMap(filled).slice(0, SAMPLE_ROWS), all };
}

/** As `split`, which leaves compiled code and so takes twice as long on a short line. */
function cut(text: string, delimiter: string): string[] {
  const cells: string[] = [];
  let start = 0;
  for (let end = text.indexOf(delimiter); end >= 0; end = text.indexOf(delimiter, start)) {
    cells.push(text.slice(start, end));
    start = end + delimiter.length;
  }
  cells.push(text.slice(start));
  return cells;
}

/** Cuts lines into cells. A quoted cell may span lines, so rows come by callback and `end` settles the last. */
class Splitter {
  /** The lines of a row whose last cell is still open. */
  #open: string[] = [];
  #openLength = 0;
  #openLine = 0;

  constructor(
    readonly delimiter: string,
    /** Gives the cells, or what is wrong with the quotes. Absent where quotes are plain characters. */
    readonly unquote: ((text: string) => string[] | "open" | "invalid") | undefined,
    readonly onRow: RowHandler,
    readonly onBadQuote: (line: number) => void,
  ) {}

  push(text: string, line: number): void {
    if (this.#open.length > 0) return this.#continue(text);
    const cells = this.unquote && text.includes('"') ? this.unquote(text) : cut(text, this.delimiter);
    if (cells === "invalid") this.onBadQuote(line);
    else if (cells === "open") [this.#open, this.#openLength, this.#openLine] = [[text], text.length, line];
    else this.onRow(cells, line);
  }

  end(): void {
    while (this.#open.length > 0) this.#giveUp();
  }

  #continue(text: string): void {
    this.#open.push(text);
    this.#openLength += text.length;
    const cells = text.replaceAll('""', "").includes('"') ? this.unquote!(this.#open.join("\n")) : "open";
    if (Array.isArray(cells)) {
      this.#open = [];
      this.onRow(cells, this.#openLine);
    } else if (cells === "invalid" || this.#open.length > MAX_CELL_LINES || this.#openLength > MAX_LINE) this.#giveUp();
  }

  /** Blames the line that opened the quote, and reads the others again. */
  #giveUp(): void {
    const line = this.#openLine;
    const rest = this.#open.splice(0).slice(1);
    this.onBadQuote(line);
    rest.forEach((text, at) => this.push(text, line + 1 + at));
  }
}

async function unquoter({ delimiter }: Dialect): Promise<Splitter["unquote"]> {
  const { default: Papa } = await import("papaparse");
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  // People type a space after a comma, which would hide the quote that follows it.
  const padding = new RegExp(`(^|${RegExp.escape(delimiter)}) +(?="[^"])`, "g");
  return (text) => {
    const { data, errors } = parser.parse(
      delimiter === " " ? text.trim() : text.trimEnd().replace(padding, "$1"),
      0,
      false,
    );
    if (errors.length > 0) return errors[0].code === "MissingQuotes" ? "open" : "invalid";
    return data.length === 1 ? data[0] : "invalid";
  };
}

/**
 * Reads delimited text. `begin` is shown the first rows, and gives the handler that then gets every row, those
 * included. Empty rows and comments (`# …`) are left out.
 */
export async function readTable(
  batches: AsyncIterable<Lines>,
  shape: TableShape,
  badLines: BadLines,
  begin: (sample: Row[]) => RowHandler,
): Promise<void> {
  const { sample, all } = await sampleLines(batches);
  const firstRows: Row[] = [];
  let handler: RowHandler | undefined;
  const start = () => {
    handler = begin(firstRows);
    for (const { cells, line } of firstRows) handler(cells, line);
  };
  const onRow: RowHandler = (cells, line) => {
    for (let at = 0; at < cells.length; at++) cells[at] = toLabel(cells[at]);
    while (cells.length > 0 && cells[cells.length - 1] === "") cells.pop();
    if (cells.length === 0 || (cells.length === 1 && shape.width > 1 && /^#+(\s|$)/.test(cells[0]))) return;
    if (handler) handler(cells, line);
    else if (firstRows.push({ cells, line }) === SAMPLE_ROWS) start();
  };
  const onBadQuote = (line: number) =>
    badLines.report(
      "a quoted cell is not closed properly.",
      { file: shape.file, line },
      'Write a quote inside quotes as ""',
    );

  try {
    const dialect = findDialect(sample, shape);
    const spaced = dialect.delimiter === " ";
    const splitter = new Splitter(
      dialect.delimiter,
      dialect.quoted ? await unquoter(dialect) : undefined,
      onRow,
      onBadQuote,
    );
    for await (const { first, lines } of all) {
      const skip = first === 1 && SEPARATOR_HINT.test(lines[0]) ? 1 : 0;
      for (let at = skip; at < lines.length; at++)
        splitter.push(spaced ? lines[at].trim().replace(/\s+/g, " ") : lines[at], first + at);
    }
    splitter.end();
    if (!handler) start();
  } finally {
    await abandon(all);
  }
}
