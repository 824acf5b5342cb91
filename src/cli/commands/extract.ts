import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import type { CorpusFormat } from "../../formats/corpora/corpus-formats.js";
import { extract, type ExtractOptions, type ExtractReport, writeExtracted } from "../../node/api/extraction.js";
import { printCorpusNotices } from "../corpus-notices.js";
import { addCommonOptions, addTextOptions, type CommonFlags, corpusFormatOption, number } from "../flags.js";
import { listCounts, notice, print, printable, printJson } from "../output.js";
import { checkOutput } from "../overwrite.js";
import { withProgress } from "../progress.js";

interface Flags extends CommonFlags, Pick<ExtractOptions, "verbs" | "encoding" | "skipBadLines"> {
  output: string;
  corpusFormat?: CorpusFormat;
}

function printNotices(report: ExtractReport): void {
  const { facts, rareFacts, skippedFiles, skippedLines, skippedExamples } = report;
  printCorpusNotices({ skippedFiles, skippedLines, skippedExamples });
  if (rareFacts > 0) notice(`Facts of rarer verbs left out: ${grouped(rareFacts)}. --verbs all keeps them.`);
  if (facts === 0) notice("No clause has a noun for its subject and one for its object. The text must be English.");
}

async function run(corpus: string[], flags: Flags): Promise<void> {
  const { output, verbs, threads, encoding, skipBadLines, corpusFormat: format } = flags;
  await checkOutput(output, corpus);
  const start = performance.now();
  let report!: ExtractReport;
  const options = { verbs, threads, encoding, skipBadLines, format, onReport: (r: ExtractReport) => (report = r) };
  await withProgress((bar) => writeExtracted(extract(corpus, { ...options, onProgress: bar.show }), output));
  printNotices(report);
  if (output === "-") return;
  const seconds = (performance.now() - start) / 1000;
  if (flags.json) return printJson({ ...report, seconds, output });
  const counts = listCounts({ facts: report.facts, verbs: report.verbs });
  print(`Wrote ${printable(output)} in ${seconds.toFixed(1)} s: ${counts}.`);
}

export function register(program: Command): void {
  const command = program
    .command("extract")
    .description("find subject-verb-object facts in English text")
    .argument("<corpus...>", "plain text, JSON lines, MediaWiki dumps, folders of those, or -")
    .requiredOption("-o, --output <file>", "a .tsv, .jsonl or .nt file, with or without .gz, or -")
    .option("--verbs <n|all>", "keep the commonest verbs (default: 100)", (text) =>
      text === "all" ? text : number(text),
    )
    .addOption(corpusFormatOption());
  addCommonOptions(addTextOptions(command), "kbvec extract articles.jsonl -o facts.tsv").action(run);
}
