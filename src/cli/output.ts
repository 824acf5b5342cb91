// Results go to standard output, and notices to standard error.
import { grouped } from "../core/numbers.js";
import { guardLabel } from "../formats/tables/spreadsheet.js";

type Cell = string | number | boolean | undefined;

/** Enough rows to make a write worth its cost. All of them at once may be too long for a string. */
const ROWS_A_WRITE = 4096;

/** Labels are users' text: control characters in them must not drive the terminal, or break a row. */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function notice(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** A JSON array with one element a line. */
export function printJsonRows(rows: readonly unknown[]): void {
  print("[");
  for (let first = 0; first < rows.length; first += ROWS_A_WRITE) {
    const lines = rows.slice(first, first + ROWS_A_WRITE).map((row) => `  ${JSON.stringify(row)}`);
    print(lines.join(",\n") + (first + ROWS_A_WRITE < rows.length ? "," : ""));
  }
  print("]");
}

function formatCell(cell: Cell): string {
  if (typeof cell !== "number")
    return printable(process.stdout.isTTY ? String(cell ?? "") : guardLabel(String(cell ?? "")));
  if (Number.isInteger(cell)) return String(cell);
  return Math.abs(cell) < 1e-3 ? cell.toExponential(2) : cell.toFixed(4);
}

export function printTable(header: readonly string[], rows: Iterable<readonly Cell[]>): void {
  const all = [header, ...rows];
  const step = process.stdout.isTTY ? all.length : ROWS_A_WRITE;
  for (let first = 0; first < all.length; first += step) print(formatRows(all.slice(first, first + step)));
}

/** A table of these fields, less the optional ones that no row has. */
export function printFields<Row>(
  rows: readonly Row[],
  always: (keyof Row & string)[],
  optional: (keyof Row & string)[],
): void {
  const fields = [...always, ...optional.filter((field) => rows.some((row) => row[field] !== undefined))];
  printTable(
    fields,
    rows.map((row) => fields.map((field) => row[field] as Cell)),
  );
}

/** A label with its display name, for people to read. */
export const shown = (label: string, name?: string): string => (name ? `${label} (${name})` : label);

/** "facts 1,200, verbs 7" */
export const listCounts = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${name} ${grouped(count)}`)
    .join(", ");

/** Aligned columns in a terminal, and tab-separated ones, safe to open in a spreadsheet, in a pipe. */
export function formatRows(rows: readonly (readonly Cell[])[]): string {
  const lines = rows.map((row) => row.map(formatCell));
  if (!process.stdout.isTTY) return lines.map((line) => line.join("\t")).join("\n");
  const widths = lines[0].map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0),
  );
  const align = (line: readonly string[]) => line.map((cell, column) => cell.padEnd(widths[column])).join("  ");
  return lines.map((line) => align(line).trimEnd()).join("\n");
}
