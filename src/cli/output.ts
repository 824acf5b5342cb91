// Results go to standard output, and notices to standard error.
import { guardCell } from "../formats/spreadsheet.js";

type Cell = string | number | boolean | undefined;

/** Labels are users' text: control characters in them must not drive the terminal, or break a row. */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function notice(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

function formatCell(cell: Cell): string {
  if (typeof cell !== "number")
    return printable(process.stdout.isTTY ? String(cell ?? "") : guardCell(String(cell ?? "")));
  if (Number.isInteger(cell)) return String(cell);
  return Math.abs(cell) < 1e-3 ? cell.toExponential(2) : cell.toFixed(4);
}

export function printTable(header: readonly string[], rows: Iterable<readonly Cell[]>): void {
  print(formatRows([header, ...rows]));
}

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
