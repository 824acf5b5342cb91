// Small tables that go with a graph: pairs (names, types), lists of labels, and queries.
import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { BadLines } from "../bytes/bad-lines.js";
import { readLines, type TextOptions } from "../bytes/text.js";
import { readRoleTable } from "../graphs/triple-table.js";
import { checkColumns, type Columns } from "./columns.js";
import { readTable } from "./delimited.js";
import { findListLayout, namesColumns } from "./list-columns.js";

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

async function openLines(files: Files, source: Source, options: ListOptions) {
  const input = await files.open(source, options.signal);
  const badLines = options.badLines ?? new BadLines();
  return { file: input.name, badLines, batches: readLines(input, { ...options, badLines }) };
}

export interface PairOptions extends ListOptions {
  /** Passes over rows that have a label and no value. */
  sparse?: boolean;
  /** What a header may call the column of values, where it has several. */
  valueNames?: readonly string[];
}

/** Calls back with each row's label and value, such as its name: the first two columns, or those that a header names. */
export async function readPairs(
  files: Files,
  source: Source,
  visit: (label: string, value: string, line: number) => void,
  options: PairOptions = {},
): Promise<void> {
  const { file, badLines, batches } = await openLines(files, source, options);
  const shape = { file, width: 2, delimiter: options.delimiter, isHeader: namesColumns };
  await readTable(batches, shape, badLines, (sample) => {
    const { headerLine, label, value, width } = findListLayout(sample, options.valueNames ?? [], false);
    // A file of one column has no values at all, which is no sparseness.
    const isSparse = options.sparse && sample.some(({ cells }) => cells.length > 1);
    return (cells, line) => {
      if (line < headerLine && cells.length === width && cells[label] && cells[value]) {
        const cause = `this row is above the header on line ${headerLine}, so it may be a title or data.`;
        return badLines.report(cause, { file, line }, "Remove it or move it down");
      }
      if (line <= headerLine || (isSparse && cells[label] && !cells[value] && cells.length <= width)) return;
      if (cells[label] && cells[value] && cells.length <= width) return visit(cells[label], cells[value], line);
      badLines.report(`expected ${width} columns, found ${cells.filter(Boolean).length}.`, { file, line });
    };
  });
}

/** One label a line, in order and without repeats. Of a table, its first column, or the one that its header names. */
export async function readLabelList(files: Files, source: Source, options: ListOptions = {}): Promise<string[]> {
  const { file, badLines, batches } = await openLines(files, source, options);
  const labels = new Set<string>();
  const shape = { file, width: 1, delimiter: options.delimiter, isHeader: namesColumns };
  await readTable(batches, shape, badLines, (sample) => {
    const { headerLine, label } = findListLayout(sample, [], /\.[ct]sv(\.\w+)?$/i.test(file));
    return (cells, line) => {
      const cell = headerLine ? cells[label] : cells.find(Boolean);
      if (line > headerLine && cell) labels.add(cell);
    };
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
  checkColumns(options.columns);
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
