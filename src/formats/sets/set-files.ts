// The files of a public evaluation set: small, written by many hands, and told apart by their content alone.
import { InputError, LimitError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { BadLines } from "../bytes/bad-lines.js";
import { baseName } from "../bytes/file-names.js";
import { readLines } from "../bytes/text.js";
import { readTable, type Row } from "../tables/delimited.js";

export interface SetOptions {
  encoding?: string;
  skipBadLines?: boolean;
  signal?: AbortSignal;
}

export interface SetFile {
  file: string;
  /** The file's name, less its folder and its endings. */
  title: string;
  lines: string[];
  badLines: BadLines;
  /** What the reader passed over. */
  notes: string[];
}

/** One way in which sets are written. */
export interface Layout<Content> {
  /** Whether this file is written so. */
  fits(file: SetFile): boolean | Promise<boolean>;
  /** `all` includes the folder's other files. */
  parse(files: SetFile[], all: SetFile[]): Content | Promise<Content>;
}

const MAX_LINES = 20_000_000;
const MAX_DEPTH = 8;
/** How many lines decide a file's layout. */
const SAMPLE_LINES = 200;
/** How many lines of title and header may come before the first row. */
export const MAX_LEAD = 5;

async function readAll(files: Files, source: Source, options: SetOptions, badLines: BadLines, depth = 0) {
  const entries = await files.list(source);
  const found: SetFile[] = [];
  if (entries) {
    if (depth > MAX_DEPTH) throw new LimitError(`${source}: folders nest past the limit of ${MAX_DEPTH}.`);
    for (const entry of entries.filter((path) => !baseName(path).startsWith("."))) {
      found.push(...(await readAll(files, entry, options, badLines, depth + 1)));
    }
    return found;
  }
  const input = await files.open(source, options.signal);
  const lines: string[] = [];
  for await (const batch of readLines(input, { encoding: options.encoding, badLines })) {
    for (const line of batch.lines) lines.push(line);
    if (lines.length > MAX_LINES) throw new LimitError(`${input.name}: a set may have ${MAX_LINES} lines at most.`);
  }
  return [
    { file: input.name, title: baseName(input.name).replace(/(\.[a-z]\w{0,4})+$/i, ""), lines, badLines, notes: [] },
  ];
}

async function layoutOf<Content>(file: SetFile, layouts: Layout<Content>[]) {
  for (const layout of layouts) if (await layout.fits(file)) return layout;
  return undefined;
}

/**
 * Reads a file, or a folder at any depth, in the layout that most of its files have; the first listed wins a tie.
 * `expected` ends the sentence "Expected ...". The notes say what was left out.
 */
export async function readSet<Content>(
  files: Files,
  source: Source,
  options: SetOptions,
  layouts: Layout<Content>[],
  expected: string,
): Promise<{ content: Content; notes: string[] }> {
  const badLines = new BadLines(options.skipBadLines);
  const all = await readAll(files, source, options, badLines);
  const chosen = await Promise.all(all.map((file) => layoutOf(file, layouts)));
  const groups = layouts.map((layout) => ({ layout, own: all.filter((_, at) => chosen[at] === layout) }));
  const [{ layout, own }] = groups.sort((a, b) => b.own.length - a.own.length);
  if (own.length === 0) {
    const empty = all.every(({ lines }) => lines.every(isBlank));
    const file = all.length === 1 ? all[0].file : String(source);
    throw new InputError(`${empty ? "it is empty" : "this is no set for the task"}. Expected ${expected}.`, { file });
  }
  const content = await layout.parse(own, all);
  const otherSets = all.filter((_, at) => chosen[at] && chosen[at] !== layout).map(({ file }) => baseName(file));
  const notes = own.flatMap((file) => file.notes);
  if (otherSets.length > 0) notes.push(`Left out, as laid out unlike the rest: ${otherSets.join(", ")}.`);
  if (badLines.count > 0) notes.push(`Bad lines skipped: ${badLines.count}.`, ...badLines.examples);
  return { content, notes };
}

/** A spreadsheet saves an empty row as its delimiters. */
export const isBlank = (line: string) => /^[\s,;]*$/.test(line);

/** Comments, and the headings of Google's analogies. */
const isAside = (line: string) => /^("?#(\s|$)|: )/.test(line);

/** What the rows of a table look like. */
export interface RowShape {
  width: number;
  accepts(cells: string[]): boolean;
  isHeader?(cells: string[]): boolean;
  /** Ends the sentence "expected ...". */
  expected: string;
}

/** Rows of exactly this many names. */
export function columns(width: number, expected: string): RowShape {
  return { width, expected, accepts: (cells) => cells.length === width && !cells.includes("") };
}

async function splitRows({ file, lines, badLines }: SetFile, width: number, delimiter?: string): Promise<Row[]> {
  async function* batches() {
    yield { first: 1, lines: lines.map((line) => (isAside(line) ? "" : line)) };
  }
  const rows: Row[] = [];
  await readTable(batches(), { file, width, delimiter }, badLines, () => (cells, line) => rows.push({ cells, line }));
  return rows;
}

/** The first delimiter that makes half of the first rows acceptable. A name may hold spaces, so those come last. */
async function delimiterOf(file: SetFile, { width, accepts }: RowShape): Promise<string | undefined> {
  const sample = { ...file, lines: file.lines.slice(0, SAMPLE_LINES), badLines: new BadLines(true) };
  const tabbed = sample.lines.filter((line) => /\S\t+\S/.test(line)).length;
  for (const delimiter of ["\t", ";", ",", " "]) {
    const accepted = (await splitRows(sample, width, delimiter)).map(({ cells }) => accepts(cells));
    const [lead, count] = [accepted.indexOf(true), accepted.filter(Boolean).length];
    if (count > 0 && lead <= MAX_LEAD && 2 * count >= accepted.length - lead) return delimiter;
    if (2 * tabbed > accepted.length) break;
  }
  return undefined;
}

export const hasRows = async (file: SetFile, shape: RowShape) => (await delimiterOf(file, shape)) !== undefined;

/**
 * The rows of a file that `hasRows`, below its header if it has one. Without a header, what comes above the first
 * acceptable row may be a title or a broken row, so it is passed over with a note. Any other row is a bad line.
 */
export async function rowsOf(file: SetFile, shape: RowShape): Promise<{ header: string[]; rows: Row[] }> {
  const rows = await splitRows(file, shape.width, await delimiterOf(file, shape));
  const lead = rows.findIndex(({ cells }) => shape.accepts(cells));
  const header = rows.slice(0, lead + 1).findLastIndex(({ cells }) => shape.isHeader?.(cells));
  if (header < 0 && lead > 0) {
    file.notes.push(`${file.file}: what comes before line ${rows[lead].line} was taken for a title.`);
  }
  const accepted = rows.slice(header < 0 ? lead : header + 1).filter(({ line, cells }) => {
    if (shape.accepts(cells)) return true;
    file.badLines.report(`expected ${shape.expected}.`, { file: file.file, line });
    return false;
  });
  return { header: rows[header]?.cells ?? [], rows: accepted };
}
