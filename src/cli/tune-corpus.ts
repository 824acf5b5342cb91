// `tune` on a corpus.
import type { Command } from "commander";
import { grouped } from "../core/numbers.js";
import type { CorpusFormat } from "../formats/corpora/corpus-formats.js";
import { type CorpusTuneOptions, tuneCorpus } from "../node/api/refining.js";
import { platform } from "../node/platform.js";
import { type CommonFlags, corpusFormatOption, number, refuseFlags, repeated, runOptions } from "./flags.js";
import { notice } from "./output.js";
import { withProgress } from "./progress.js";

const OWN_FLAGS = ["trials", "graph", "dim", "window", "minCount"] as const;

export interface CorpusFlags
  extends
    CommonFlags,
    Pick<CorpusTuneOptions, "time" | "trials" | "dim" | "window" | "minCount" | "encoding" | "skipBadLines"> {
  graph?: string[];
  corpusFormat?: CorpusFormat;
  model?: unknown;
  valid?: string;
}

export function addCorpusOptions(command: Command): Command {
  return command
    .option("--trials <n>", "on a corpus: random source weights to try (default: 12, or what fits --time)", number)
    .option("--graph <graph>", "on a corpus: facts about its entities; may be repeated", repeated)
    .option("--dim <n>", "on a corpus: as for accumulate", number)
    .option("--window <n>", "on a corpus: as for accumulate", number)
    .option("--min-count <n>", "on a corpus: as for accumulate", number)
    .addOption(corpusFormatOption());
}

/** Undefined where the sources are a graph. */
export async function tuneIfCorpus(sources: string[], flags: CorpusFlags) {
  const { holdsArticles } = await import("../formats/corpora/corpus-sniff.js");
  const isCorpus = flags.corpusFormat !== undefined || (await holdsArticles(platform, sources[0]));
  refuseFlags(
    flags,
    isCorpus ? ["model", "valid"] : OWN_FLAGS,
    `${sources[0]}, which is ${isCorpus ? "a" : "no"} corpus`,
  );
  if (!isCorpus) return undefined;

  const options = { ...flags, format: flags.corpusFormat, kernels: undefined, ...(await runOptions(flags)) };
  const tuning = await withProgress((bar) => tuneCorpus(sources, { ...options, onProgress: bar.show }));
  const { trials, validationMrr, validationLinks } = tuning;
  notice(
    `The best of ${trials.length} trials has MRR ${validationMrr.toFixed(3)} on ${grouped(validationLinks)} held-out links, where the defaults have ${trials[0].mrr.toFixed(3)}. Pass this JSON to kbvec accumulate --settings.`,
  );
  return tuning;
}
