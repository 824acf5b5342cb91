import { grouped } from "../core/numbers.js";
import type { Graph } from "../graph/graph.js";
import { notice } from "./output.js";

/** Tells standard error what the reading of a graph left out. */
export function printGraphNotices({ name, report }: Pick<Graph, "name" | "report">): void {
  if (!report) return;
  const notices: [number, string, string][] = [
    [
      report.literals,
      "left out # statement whose object is a literal",
      "left out # statements whose object is a literal",
    ],
    [report.falseRows, "left out # row marked false", "left out # rows marked false"],
    [report.repeats, "dropped # repeated row", "dropped # repeated rows"],
    [report.filtered, "the filters dropped # fact", "the filters dropped # facts"],
    [
      report.unaligned ?? 0,
      "# row of the alignment has a label that these files lack",
      "# rows of the alignment have a label that these files lack",
    ],
    [report.skippedLines, "skipped # bad line", "skipped # bad lines"],
  ];
  for (const [amount, one, many] of notices) {
    if (amount > 0) notice(`${name}: ${(amount === 1 ? one : many).replace("#", grouped(amount))}.`);
  }
  if (report.namesUnused) notice(`${name}: --names has a name for none of its labels. Give a label, then its name.`);
  if (report.likelyHeader) {
    const advice = `If it is a header, pass --columns "${report.likelyHeader.join()}".`;
    notice(`${name}: the first row was read as a fact, but no other has its labels. ${advice}`);
  }
  for (const example of report.skippedExamples) notice(`  ${example}`);
}
