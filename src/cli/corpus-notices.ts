import { grouped } from "../core/numbers.js";
import type { AccumulateReport } from "../node/api/text.js";
import { notice } from "./output.js";

/** Tells standard error what the reading of a corpus left out. */
export function printCorpusNotices(report: Partial<AccumulateReport>): void {
  const { skippedFiles = [], skippedExamples = [] } = report;
  const notices: [number | undefined, string][] = [
    [skippedFiles.length, `Files passed over, as not named like a corpus: # (${skippedFiles.slice(0, 3).join(", ")}).`],
    [report.brokenArticles, "Articles with broken markup, read in part or left out: #."],
    [report.cutAnchors, "Rarer links and names left out of the anchor dictionary, to fit --memory: #."],
    [report.prunings, "Times that the rarest labels were forgotten while reading, to fit --memory: #."],
    [report.emptyLabels, "Labels with no context, and so no vector: #."],
    [report.skippedLines, "Bad lines skipped: #."],
  ];
  for (const [count, text] of notices) if (count) notice(text.replace("#", grouped(count)));
  for (const example of skippedExamples) notice(`  ${example}`);
}
