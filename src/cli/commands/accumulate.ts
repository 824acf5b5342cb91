import { type Command, InvalidArgumentError, Option } from "commander";
import { OptionError } from "../../core/errors.js";
import type { CorpusFormat } from "../../formats/corpora/corpus-formats.js";
import { checkPlacing, type Placing } from "../../indexing/placing.js";
import { INDEX_KINDS, METHODS, resolveSettings, type SettingsOptions, SOURCES } from "../../indexing/settings.js";
import { readCorpusSettings } from "../../node/api/refining.js";
import { accumulate, type AccumulateReport } from "../../node/api/text.js";
import { KINDS } from "../../vectors/table.js";
import { printCorpusNotices } from "../corpus-notices.js";
import { addCommonOptions, type CommonFlags, corpusFormatOption, number, repeated, runOptions } from "../flags.js";
import { addFilterOptions, addInputOptions, type InputFlags, loadGraph } from "../input.js";
import { listCounts, notice, print, printable, printJson } from "../output.js";
import { checkOutput } from "../overwrite.js";
import { withProgress } from "../progress.js";

interface Flags extends CommonFlags, InputFlags, SettingsOptions, Placing<string> {
  output: string;
  graph?: string[];
  types?: string;
  classes?: string;
  settings?: string;
  corpusFormat?: CorpusFormat;
}

function weights(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const pairs = text.split(",").map((pair) => pair.split("="));
  if (pairs.some((pair) => pair.length !== 2)) throw new InvalidArgumentError("Write it as article=0,links=2.");
  return { ...earlier, ...Object.fromEntries(pairs.map(([name, weight]) => [name.trim(), number(weight)])) };
}

async function run(corpus: string[], flags: Flags): Promise<void> {
  if (corpus.length === 0 && !flags.graph && !flags.types) throw new OptionError("Give a corpus, a --graph, or both.");
  const tuned = flags.settings === undefined ? {} : await readCorpusSettings(flags.settings);
  const settings = resolveSettings(
    { ...tuned, ...flags, weights: { ...tuned.weights, ...flags.weights } },
    corpus.length > 0,
  );
  const { output, types, classes, corpusFormat: format, encoding, skipBadLines } = flags;
  const { partitions, resume, cluster } = flags;
  const placing = { output, partitions, resume, cluster };
  checkPlacing(placing);
  await checkOutput(output, [...corpus, ...(flags.graph ?? []), types, classes, flags.names as string, flags.settings]);
  const start = performance.now();
  const graph = flags.graph && (await loadGraph(flags.graph, flags));
  const options = { ...(await runOptions(flags)), ...settings, graph, types, classes, format, encoding, skipBadLines };
  let report!: AccumulateReport;
  const vectors = await withProgress((bar) =>
    accumulate(corpus, {
      ...options,
      ...placing,
      onProgress: bar.show,
      onNotice(message) {
        bar.end();
        notice(message);
      },
      onReport: (r) => (report = r),
    }),
  );
  printCorpusNotices(report);

  if (output === "-") return;
  const [words, entities, classCount, properties] = KINDS.map((_, kind) =>
    vectors.kinds!.reduce((count, each) => count + +(each === kind), 0),
  );
  const sizes = { words, entities, classes: classCount, properties };
  const seconds = (performance.now() - start) / 1000;
  if (flags.json) return printJson({ labels: vectors.size, ...sizes, dim: vectors.dim, ...report, seconds });
  const { documents, tokens, links, facts } = report;
  print(`Read ${listCounts({ documents, tokens, links, facts })}.`);
  print(`Wrote ${printable(output)} in ${seconds.toFixed(1)} s: ${listCounts(sizes)}.`);
}

export function register(program: Command): void {
  const command = program
    .command("accumulate")
    .description("make vectors for words, entities, classes and properties from text and facts")
    .argument("[corpus...]", "MediaWiki dumps, JSON lines, plain text, folders of those, or -")
    .requiredOption("-o, --output <file>", "where the vectors go")
    .option("--graph <graph>", "facts about the entities; may be repeated", repeated)
    .option("--types <file>", "an entity and its class on each line, or rdf:type statements")
    .option("--classes <file>", "a class and its parent on each line, or rdfs:subClassOf statements")
    .addOption(new Option("--method <name>", "how contexts are summed (default: reflective)").choices(METHODS))
    .option("--dim <n>", "floats in a vector (default: 300)", number)
    .option("--window <n>", "tokens on each side that are context (default: 8)", number)
    .option("--min-count <n>", "leave out rarer words and link targets (default: 5)", number)
    .option("--passes <n>", "passes of the reflective method (default: 5)", number)
    .addOption(new Option("--index <kind>", "the index vectors (default: sparse)").choices(INDEX_KINDS))
    .option("--weights <source=n,...>", `0 turns a source off: ${SOURCES.join(", ")}`, weights)
    .option("--settings <file>", "start from the JSON that kbvec tune wrote for a corpus")
    .option("--relatedness", "weigh each link and fact by 1 + the link relatedness of its ends")
    .option("--resume", "go on from the output's partitions, and refuse those of another run")
    .option("--partitions <n>", "split the labels into this many parts on disk (default: by --memory)", number)
    .option("--memory <MiB>", "the budget of memory (default: 4096)", number)
    .option("--cluster <address>", "run the passes on the workers of this Temporal server")
    .addOption(corpusFormatOption());
  addFilterOptions(addInputOptions(command));
  addCommonOptions(command, "kbvec accumulate enwiki.xml.bz2 --graph dbpedia.ttl.bz2 -o wiki.safetensors").action(run);
}
