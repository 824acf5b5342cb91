// Small tables that go with a graph: pairs (names, types), lists of labels, and queries.
import { InputError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import { BadLines } from "./bad-lines.js";
import type { Columns } from "./columns.js";
import { readTable } from "./delimited.js";
import { commonest } from "./dialect.js";
import { readLines, type TextOptions } from "./text.js";
import { readRoleTable } from "./triple-table.js";

export interface ListOptions extends TextOptions {
  delimiter?: string;
  signal?: AbortSignal;
}

/** Two of the three roles. */
export interface QueryRow {
  head?: string;
  relation?: string;
  tail?: string;
  line: number;
}

const COLUMN_NAME =
  /^(id|iri|uri|mid|entity|label|name|text|class|type|parent|child|subclass|superclass|candidate)s?$/i;

/** Whether a row of a list is its header, such as `id, name` or `entity, class`. */
const namesColumns = (cells: string[]) =>
  new Set(cells).size > 1 && cells.slice(0, 2).every((cell) => COLUMN_NAME.test(cell));

async function openLines(files: Files, source: Source, options: ListOptions) {
  const input = await files.open(source, options.signal);
  const badLines = options.badLines ?? new BadLines();
  return { file: input.name, badLines, batches: readLines(input, { ...options, badLines }) };
}

/** Calls back with the first two cells of each row, such as a label and its name. A header is passed over. */
export async function readPairs(
  files: Files,
  source: Source,
  visit: (first: string, second: string, line: number) => void,
  options: ListOptions & { /** Pass over rows with only a first cell. */ sparse?: boolean } = {},
): Promise<void> {
  const { file, badLines, batches } = await openLines(files, source, options);
  await readTable(
    batches,
    { file, width: 2, delimiter: options.delimiter, isHeader: namesColumns },
    badLines,
    (sample) => {
      const top = sample.find(({ cells }) => cells.length > 1);
      const indexed = top?.cells[0] === "" && namesColumns(top.cells.slice(1));
      const headerLine = top && (indexed || namesColumns(top.cells)) ? top.line : 0;
      const width = headerLine
        ? top!.cells.length
        : Math.max(2, commonest(sample.map(({ cells }) => cells.length)).value);
      const first = indexed ? 1 : 0;
      return (cells, line) => {
        if (line <= headerLine || (options.sparse && top && cells.length === first + 1)) return;
        if (cells[first] && cells[first + 1] && cells.length <= width)
          return visit(cells[first], cells[first + 1], line);
        badLines.report(`expected ${width} columns, found ${cells.filter(Boolean).length}.`, { file, line });
      };
    },
  );
}

/** One label a line, in order and without repeats. Of a table, its first column. */
export async function readLabelList(files: Files, source: Source, options: ListOptions = {}): Promise<string[]> {
  const { file, badLines, batches } = await openLines(files, source, options);
  const labels = new Set<string>();
  await readTable(batches, { file, width: 1, delimiter: options.delimiter }, badLines, ([top]) => (cells, line) => {
    if (line !== top.line || !namesColumns(cells)) labels.add(cells.find(Boolean)!);
  });
  if (labels.size === 0) throw new InputError("the file holds no labels.", { file });
  return [...labels];
}

/** Rows like those of a graph, in each of which one cell is empty or `?`. */
export async function readQueries(
  files: Files,
  source: Source,
  options: ListOptions & { columns?: Columns } = {},
): Promise<QueryRow[]> {
  const { file, badLines, batches } = await openLines(files, source, options);
  const queries: QueryRow[] = [];
  await readRoleTable(batches, { ...options, file, badLines }, (cells, layout, line) => {
    const given = (["head", "relation", "tail"] as const)
      .map((role) => [role, cells[layout[role]]])
      .filter(([, cell]) => cell && cell !== "?");
    if (given.length === 2) queries.push({ ...Object.fromEntries(given), line });
    else
      badLines.report(
        `a query gives two of head, relation and tail, and leaves the other empty or "?". This gives ${given.length}.`,
        { file, line },
      );
  });
  if (queries.length === 0) throw new InputError("the file holds no queries.", { file });
  return queries;
}
