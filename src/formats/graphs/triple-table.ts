import { InputError } from "../../core/errors.js";
import type { Collector } from "../../graph/collector.js";
import type { BadLines } from "../bytes/bad-lines.js";
import type { Lines } from "../bytes/text.js";
import {
  type Columns,
  findLayout,
  headerLayout,
  isRoleName,
  type Layout,
  markOf,
  numberOf,
} from "../tables/columns.js";
import { readTable, type RowHandler } from "../tables/delimited.js";

/** What every reader of triples is handed. */
export interface Reading {
  file: string;
  collector: Collector;
  badLines: BadLines;
  delimiter?: string;
  columns?: Columns;
}

const ROLES = ["head", "relation", "tail"] as const;

/** Reads the rows of a table that has a column for each role. `visit` gets those below the header, if not too wide. */
export function readRoleTable(
  batches: AsyncIterable<Lines>,
  { file, badLines, delimiter, columns }: Omit<Reading, "collector">,
  visit: (cells: string[], layout: Layout, line: number) => void,
): Promise<void> {
  const isHeader = (cells: string[]) => headerLayout(cells, columns) !== undefined;
  return readTable(batches, { file, width: 3, delimiter, isHeader }, badLines, (sample): RowHandler => {
    const start = findLayout(file, sample, columns);
    const header = sample.find(({ line }) => line === start.headerLine)?.cells ?? [];
    let { layout } = start;
    return (cells, line) => {
      if (line <= start.headerLine) {
        const full = cells.length === header.length && ROLES.every((role) => cells[layout[role]]);
        if (line === start.headerLine || !full) return;
        const cause = `this row is above the header on line ${start.headerLine}, so it may be a title or a fact.`;
        return badLines.report(cause, { file, line }, "Remove it or move it down");
      }
      // Files that were joined end to end repeat their header.
      const cell = cells[layout.relation] ?? "";
      const again = (cell === header[layout.relation] || isRoleName(cell)) && headerLayout(cells, columns);
      if (again) layout = cells.join() === header.join() ? start.layout : again;
      else if (cells.length <= layout.width) visit(cells, layout, line);
      else {
        const remedy = "Take the delimiter out of the label (in CSV, quote it), choose columns with --columns";
        badLines.report(`expected ${layout.width} columns, found ${cells.length}.`, { file, line }, remedy);
      }
    };
  });
}

/** Turns rows of cells into triples. Only at the end is it known whether a fourth column marks truth. */
export class TripleRows {
  readonly #reading: Reading;
  readonly #firstRow: number;
  readonly #falseRows: number[] = [];
  #marks = 0;
  /** Cells of that column that are no marks: the first, and how many are numbers, such as weights or years. */
  #stray?: { cell: string; line: number };
  #strayNumbers = 0;
  #strayWords = 0;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#firstRow = reading.collector.count;
  }

  add(cells: readonly string[], layout: Layout, line: number): void {
    const { file, collector, badLines } = this.#reading;
    const head = cells[layout.head];
    const relation = cells[layout.relation];
    const tail = cells[layout.tail];
    if (!head || !relation || !tail) return this.#reportMissing(cells, layout, line);

    const cell = cells[layout.truth] ?? "";
    const mark = cell === "" ? undefined : markOf(cell);
    if (mark !== undefined) {
      this.#marks++;
      if (!mark) this.#falseRows.push(collector.count);
    } else if (layout.truthNamed) {
      return badLines.report(`expected true or false (or 1, 0, -1), found "${cell.slice(0, 80)}".`, { file, line });
    } else {
      this.#stray ??= { cell, line };
      if (Number.isFinite(numberOf(cell))) this.#strayNumbers++;
      else if (cell !== "") this.#strayWords++;
    }
    collector.add(head, relation, tail, line);
  }

  finish(): void {
    const { file, collector } = this.#reading;
    if (this.#marks > 0 && !this.#stray) {
      collector.mark(this.#firstRow, true);
      for (const row of this.#falseRows) collector.mark(row, false);
    } else if (this.#stray && this.#looksMarked()) {
      const { cell, line } = this.#stray;
      const found = cell === "" ? "nothing" : `"${cell.slice(0, 80)}"`;
      throw new InputError(
        `other rows are marked true or false, but this one has ${found} there. Mark every row, or remove that column.`,
        { file, line },
      );
    }
  }

  /** Whether the column is one of marks with some faults, in which a false row could pass for a fact. */
  #looksMarked(): boolean {
    return this.#strayNumbers === 0 && this.#strayWords <= this.#marks && this.#falseRows.length + this.#strayWords > 0;
  }

  #reportMissing(cells: readonly string[], layout: Layout, line: number): void {
    const { file, badLines } = this.#reading;
    const needed = Math.max(layout.head, layout.relation, layout.tail) + 1;
    const cause =
      cells.length < needed
        ? `expected ${needed} columns${needed === 3 ? " (head, relation, tail)" : ""}, found ${cells.length}.`
        : `the ${ROLES.find((role) => !cells[layout[role]])} is empty.`;
    const unsplit = cells.length === 1 && this.#reading.collector.count === this.#firstRow;
    const remedy = "Name the delimiter with --delimiter, put a header (head, relation, tail) below a title";
    badLines.report(cause, { file, line }, unsplit ? remedy : undefined);
  }
}

export async function readDelimitedTriples(batches: AsyncIterable<Lines>, reading: Reading): Promise<void> {
  const rows = new TripleRows(reading);
  await readRoleTable(batches, reading, (cells, layout, line) => {
    // Fixed-width exports and crashed writers leave these, and a label with one would look like another.
    if (!cells.some((cell) => cell.includes("\0"))) rows.add(cells, layout, line);
    else reading.badLines.report("the line holds a zero byte.", { file: reading.file, line });
  });
  rows.finish();
}
