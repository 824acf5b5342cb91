// `tune` on a corpus.
import { type Command, Option } from "commander";
import { grouped } from "../core/numbers.js";
import { CORPUS_FORMATS, type CorpusFormat } from "../formats/corpus-formats.js";
import { OptionError } from "../core/errors.js";
import type { CorpusTuneOptions } from "../node/api/refining.js";
import { platform } from "../node/platform.js";
import { type CommonFlags, number, runOptions } from "./flags.js";
import { notice } from "./output.js";

const OWN_FLAGS = ["trials", "graph", "dim", "window", "minCount"] as const;

export interface CorpusFlags
  extends
    CommonFlags,
    Pick<CorpusTuneOptions, "time" | "trials" | "dim" | "window" | "minCount" | "encoding" | "skipBadLines"> {
  graph?: string;
  corpusFormat?: CorpusFormat;
  model?: unknown;
  valid?: string;
}

export function addCorpusOptions(command: Command): Command {
  return command
    .option("--trials <n>", "on a corpus: random source weights to try (default: 12, or what fits --time)", number)
    .option("--graph <file>", "on a corpus: facts about its entities")
    .option("--dim <n>", "on a corpus: as for accumulate", number)
    .option("--window <n>", "on a corpus: as for accumulate", number)
    .option("--min-count <n>", "on a corpus: as for accumulate", number)
    .addOption(new Option("--corpus-format <format>", "take the input for a corpus").choices(CORPUS_FORMATS));
}

/** Undefined where the sources are a graph. */
export async function tuneIfCorpus(sources: string[], flags: CorpusFlags) {
  const { holdsArticles } = await import("../formats/corpus-sniff.js");
  const isCorpus = flags.corpusFormat !== undefined || (await holdsArticles(platform, sources[0]));
  const misplaced = (isCorpus ? (["model", "valid"] as const) : OWN_FLAGS).find((name) => flags[name] !== undefined);
  if (misplaced) {
    const flag = misplaced.replace("C", "-c");
    throw new OptionError(`--${flag} does not apply, since ${sources[0]} is ${isCorpus ? "a" : "no"} corpus.`);
  }
  if (!isCorpus) return undefined;

  const [{ tuneCorpus }, { withProgress }] = await Promise.all([
    import("../node/api/refining.js"),
    import("./progress.js"),
  ]);
  const options = { ...flags, format: flags.corpusFormat, kernels: undefined, ...(await runOptions(flags)) };
  const tuning = await withProgress((bar) =>
    tuneCorpus(sources, { ...options, onProgress: (progress) => bar.show(progress) }),
  );
  const { trials, validationMrr, validationLinks } = tuning;
  notice(
    `The best of ${trials.length} trials has MRR ${validationMrr.toFixed(3)} on ${grouped(validationLinks)} held-out links, where the defaults have ${trials[0].mrr.toFixed(3)}. Pass this JSON to kbvec accumulate --settings.`,
  );
  return tuning;
}
