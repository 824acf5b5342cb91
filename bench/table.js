/** Rows of cells as a Markdown table. The first row is the heading. */
export function markdown([heading, ...rows]) {
  const widths = heading.map((_, column) => Math.max(3, ...[heading, ...rows].map((row) => `${row[column]}`.length)));
  const line = (cells) => `| ${cells.map((cell, column) => `${cell}`.padEnd(widths[column])).join(" | ")} |`;
  return [heading, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
