// The `update` command, for a graph model and for accumulated vectors.
import { OptionError } from "../core/errors.js";
import { grouped } from "../core/numbers.js";
import type { RunOptions } from "../core/options.js";
import type { CorpusFormat } from "../formats/corpora/corpus-formats.js";
import { holdsFacts, namesGraph } from "../formats/corpora/corpus-sniff.js";
import type { Model } from "../models/model.js";
import {
  mergeVectors,
  updateModel,
  type UpdateModelReport,
  updateVectors,
  type UpdateVectorsReport,
} from "../node/api/updates.js";
import { areSameFile, isFile } from "../node/paths.js";
import { platform } from "../node/platform.js";
import { loadVectorsOrModel } from "../vectors/load.js";
import { Vectors } from "../vectors/vectors.js";
import { printCorpusNotices } from "./corpus-notices.js";
import { type CommonFlags, refuseFlags, runOptions } from "./flags.js";
import { type InputFlags, loadGraph, loadSideGraph } from "./input.js";
import { listCounts, notice, print, printable, printJson } from "./output.js";
import { checkOutput, isStoredFile } from "./overwrite.js";
import { withProgress } from "./progress.js";

interface Flags extends CommonFlags, InputFlags {
  output: string;
  freeze?: boolean;
  sameAs?: boolean;
  retract?: string[];
  epochs?: number;
  graph?: string[];
  types?: string;
  classes?: string;
  minCount?: number;
  corpusFormat?: CorpusFormat;
}

interface Outcome {
  result: Model | Vectors;
  report: object;
  /** What changed, by name. */
  summary: Record<string, number>;
}

function tell(count: number | undefined, text: string): void {
  if (count) notice(`${text}: ${grouped(count)}.`);
}

async function growModel(model: Model, sources: string[], flags: Flags): Promise<Outcome> {
  refuseFlags(flags, ["graph", "types", "classes", "minCount", "corpusFormat"], "a graph model");
  for (const source of sources) {
    if (await isStoredFile(source))
      throw new OptionError(`${source} is no graph. Graph models cannot be merged: give the facts.`);
  }
  if (sources.length === 0) refuseFlags(flags, ["alignment", "names", "separate", "tags"], "facts to retract");
  const graph = sources.length > 0 ? await loadGraph(sources, { ...flags, alignWith: model }) : [];
  const retract = flags.retract && (await loadSideGraph(flags.retract, flags));
  const { freeze, epochs, sameAs } = flags;
  const options = { ...(await runOptions(flags)), freeze, epochs, sameAs, retract };
  let report!: UpdateModelReport;
  const result = await withProgress((bar) =>
    updateModel(model, graph, {
      ...options,
      onProgress: bar.show,
      onReport: (r) => (report = r),
    }),
  );
  tell(report.knownFacts, "Facts that the model had already learnt");
  tell(report.absentFacts, "Facts to retract that the model does not hold");
  tell(report.newHeldOut, "New validation facts, stored and not learnt");
  tell(report.newAliases, "New aliases");
  tell(report.renamed, "Old labels with a new display name");
  const { newFacts, newEntities, newRelations, retractedFacts } = report;
  const summary = {
    "new facts": newFacts,
    "new entities": newEntities,
    "new relations": newRelations,
    retracted: retractedFacts,
  };
  return { result, report, summary };
}

async function loadShard(path: string, options: RunOptions): Promise<Vectors> {
  const shard = await loadVectorsOrModel(platform, path, options);
  if (shard instanceof Vectors) return shard;
  throw new OptionError(`${path} is a graph model, which vectors cannot take in: give its facts.`);
}

/** A pipe can be read only once, so it goes by its name alone. */
async function givesFacts(source: string): Promise<boolean> {
  const isOnDisk = (await isFile(source)) || (await platform.list(source)) !== undefined;
  return namesGraph(source) || (isOnDisk && (await holdsFacts(platform, source)));
}

async function growVectors(old: Vectors, sources: string[], flags: Flags): Promise<Outcome> {
  refuseFlags(flags, ["retract", "epochs", "seed", "alignment"], "accumulated vectors");
  const { freeze, types, classes, minCount, corpusFormat: format, encoding, skipBadLines } = flags;
  const options = { ...(await runOptions(flags)), freeze, minCount };
  const shards = [old];
  const [graphs, corpus]: string[][] = [[...(flags.graph ?? [])], []];
  for (const source of sources) {
    if (await isStoredFile(source)) shards.push(await loadShard(source, options));
    else (!format && (await givesFacts(source)) ? graphs : corpus).push(source);
  }
  const merged = await mergeVectors(shards, { ...options, onNotice: notice });
  const graph = graphs.length > 0 ? await loadGraph(graphs, flags) : undefined;
  const reading = { ...options, graph, types, classes, format, encoding, skipBadLines };
  let report!: UpdateVectorsReport;
  const result = await withProgress((bar) =>
    updateVectors(merged, corpus, {
      ...reading,
      onProgress: bar.show,
      onReport: (r) => (report = r),
    }),
  );
  tell(report.repeats, "Documents and facts that the vectors already held");
  printCorpusNotices(report);
  const { documents = 0, facts = 0 } = report;
  const newLabels = result.size - old.size;
  const summary = { documents, facts, shards: shards.length - 1, "new labels": newLabels };
  return { result, report: { ...report, documents, facts, newLabels, changed: result !== old }, summary };
}

export async function runUpdate(path: string, additions: string[], flags: Flags): Promise<void> {
  const { output, retract = [], graph = [], types, classes, names, alignment } = flags;
  if (additions.length + retract.length + graph.length === 0 && !types) {
    throw new OptionError("Give something to add, or facts to --retract.");
  }
  await checkOutput(output, [...additions, ...retract, ...graph, types, classes, names, alignment] as string[]);
  const start = performance.now();
  const old = await loadVectorsOrModel(platform, path, await runOptions(flags));
  const { result, report, summary } =
    old instanceof Vectors ? await growVectors(old, additions, flags) : await growModel(old, additions, flags);
  const isUntouched = result === old && (await areSameFile(path, output));
  if (!isUntouched) await result.save(output);
  if (result === old)
    notice(`Nothing new: ${isUntouched ? `${path} stays as it is` : `${output} is a copy of ${path}`}.`);
  if (output === "-") return;
  const seconds = (performance.now() - start) / 1000;
  if (flags.json) return printJson({ ...report, seconds, output });
  if (result !== old) print(`Wrote ${printable(output)} in ${seconds.toFixed(1)} s: ${listCounts(summary)}.`);
}
