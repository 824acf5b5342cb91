import { InputError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import type { Platform } from "../core/platform.js";
import { BadLines } from "../formats/bytes/bad-lines.js";
import { type CorpusOptions, CorpusReader, type CorpusSource } from "../formats/corpora/read-corpus.js";
import { loadPairs, type Pairs, type PairSource, SUBCLASS, TYPE } from "../formats/sets/class-pairs.js";
import type { Graph } from "../graph/graph.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { countThreads } from "../kernels/team.js";
import { dictionaryTensors } from "../linking/dictionary.js";
import { MOST_PARTITIONS } from "../models/settings.js";
import { Attachments } from "../vectors/attachments.js";
import { digestTensors } from "../vectors/digests.js";
import { Vectors } from "../vectors/vectors.js";
import { makeDictionary } from "./anchors.js";
import { fittingPartitions } from "./budget.js";
import { type Corpus, readCorpus, type Tally } from "./corpus.js";
import { tableOf } from "./finish.js";
import { accumulateInMemory } from "./in-memory.js";
import { Job, type JobOptions } from "./job.js";
import { Ledger } from "./ledger.js";
import { membershipTensors } from "./memberships.js";
import { adoptGraphNames } from "./naming.js";
import { Partitioning } from "./partitioning.js";
import { checkPlacing, type Placing } from "./placing.js";
import { setRareAside } from "./reserve.js";
import { resolveSettings, type SettingsOptions, type SourceName } from "./settings.js";
import { type Counts, countSources } from "./sources.js";
import type { Scratch } from "./spool.js";
import type { Vocabulary } from "./vocabulary.js";
import { weighSources } from "./weighing.js";

export interface AccumulateOptions extends SettingsOptions, JobOptions, CorpusOptions, Placing {
  graph?: Graph;
  /** Entity and class. */
  types?: PairSource;
  /** Class and parent. */
  classes?: PairSource;
  /** Told what was read and what was left out, once the vectors are made. */
  onReport?(report: AccumulateReport): void;
}

/** What the vectors were made from. It is stored in their metadata, as `input`. */
export interface InputSummary extends Tally {
  redirects: number;
  facts: number;
  /** Pairs of an entity and a class, with the ancestors. */
  types: number;
  classTree: boolean;
  /** Labels that got no vector because they had no context. */
  emptyLabels: number;
}

export interface AccumulateReport extends InputSummary {
  /** The sources that were on and had something to add. */
  sources: SourceName[];
  /** Links and names that the anchor dictionary left out, to fit the memory budget. */
  cutAnchors: number;
  /** Articles with markup that was never closed, or that were left out as too deep or too long. */
  brokenArticles: number;
  skippedLines: number;
  /** The first few of those, each as `file:line: cause`. */
  skippedExamples: string[];
  /** Files in a folder that were passed over, since their names are not those of a corpus. */
  skippedFiles: string[];
  /** The size that the temporary file reached. */
  spilledBytes: number;
  partitions: number;
}

function nothingToLearn({ settings }: Job, { tally }: Corpus): InputError {
  const rare = tally.tokens > 0 && settings.minCount > 1;
  const advice = rare ? `Give more text, or lower --min-count from ${settings.minCount}` : "Give more text or facts";
  const off = Object.values(settings.weights).includes(0) ? ", or turn more sources on" : "";
  return new InputError(`No label has a context to learn from. ${advice}${off}.`);
}

export async function sumIndexVectors(job: Job, vocabulary: Vocabulary, counts: Counts) {
  if (Object.keys(counts).length === 0) return tableOf(vocabulary, job.settings.dim, () => new Float32Array(0));
  return accumulateInMemory(job, vocabulary, await weighSources(job, vocabulary, counts));
}

/** How a run differs when it is to be added to earlier vectors. */
export interface Growth {
  ledger: Ledger;
  /** Labels that need no minimum count. */
  known: Labels;
  earlierTitles?: Labels;
  earlierRedirects?: Pairs;
  /** Told what the reading left out, even where nothing is left to accumulate. */
  onRead(report: Partial<AccumulateReport>): void;
  vectorize?: typeof sumIndexVectors;
}

/** Vectors for the words and entities of a corpus, and the entities, classes and properties of a graph. */
export async function accumulate(
  platform: Platform,
  source: CorpusSource,
  options: AccumulateOptions = {},
  scratch?: Scratch,
  growth?: Growth,
): Promise<Vectors> {
  const settings = resolveSettings(options, !Array.isArray(source) || source.length > 0);
  const job = new Job(platform, settings, options, scratch);
  const { graph, encoding, signal, threads, kernels } = options;
  countThreads(platform, options);
  // An addition is only a step on the way to an update's result.
  const placing: Placing = growth ? { partitions: 1 } : options;
  checkPlacing(placing);
  const { log } = (await Machine.start(new Layout("Accumulating", ""), options)).kernels;

  const badLines = new BadLines(options.skipBadLines);
  const reader = new CorpusReader(platform, options, badLines);
  const types = await loadPairs(platform, options.types, TYPE, { encoding, signal, badLines });
  const classes = await loadPairs(platform, options.classes, SUBCLASS, { encoding, signal, badLines });
  const ledger = growth?.ledger ?? (await Ledger.start());
  const { known, earlierTitles, earlierRedirects } = growth ?? {};
  const withRare = settings.method === "plain";
  const material = {
    pages: reader.pages(source),
    graph,
    types,
    classes,
    known,
    earlierTitles,
    earlierRedirects,
    withRare,
  };
  const leftOut = () => ({
    brokenArticles: reader.brokenArticles,
    skippedLines: badLines.count,
    skippedExamples: badLines.examples,
    skippedFiles: reader.skippedFiles,
  });
  const corpus = await readCorpus(job, ledger.sift(material)).finally(() => growth?.onRead(leftOut()));
  // Redirects or lone words still change `plain` vectors.
  const mayBeEmpty = growth && withRare;
  const { knowledge } = corpus;
  if (corpus.vocabulary.labels.size === 0 && !mayBeEmpty) throw nothingToLearn(job, corpus);
  const { dictionary, cutAnchors } = await makeDictionary(job, corpus);
  const counted = { vocabulary: corpus.vocabulary, counts: await countSources(job, corpus, log), tensors: {} };
  corpus.tape.free();
  const used = Object.keys(counted.counts) as SourceName[];
  if (used.length === 0 && !mayBeEmpty) throw nothingToLearn(job, corpus);
  const { vocabulary, counts, tensors } = withRare ? await setRareAside(job, corpus, counted.counts) : counted;

  const attachments = new Attachments().add(tensors).add(digestTensors(ledger.fresh));
  if (dictionary) attachments.add(dictionaryTensors(dictionary));
  attachments.add(membershipTensors(job, vocabulary, counts));
  if (graph) adoptGraphNames(vocabulary.labels, graph);
  const input = {
    ...corpus.tally,
    redirects: corpus.redirects.count,
    facts: knowledge.facts.ids.length / 4,
    types: knowledge.types.ids.length / 2,
    classTree: knowledge.hasClassTree,
  };
  const metadata = { settings, sources: used, input };

  const { size } = vocabulary.labels;
  const hasPairs = Object.keys(counts).length > 0;
  // Text of rare words alone still adds to the counts of `plain` vectors.
  if (!hasPairs && !growth) throw nothingToLearn(job, corpus);
  const fitting = platform.disk ? Math.min(MOST_PARTITIONS, fittingPartitions(settings, size)) : 1;
  const partitioning = new Partitioning(size, job.budget.bandLabels, placing.partitions ?? fitting);
  let vectors: Vectors;
  if (partitioning.count > 1 || placing.cluster || placing.resume) {
    const weighed = { vocabulary, sources: await weighSources(job, vocabulary, counts), attachments, metadata };
    vectors = await (await import("./on-disk.js")).accumulateOnDisk(job, partitioning, weighed, placing);
  } else {
    const { table, empty } = await (growth?.vectorize ?? sumIndexVectors)(job, vocabulary, counts);
    if (table.labels.size === 0 && !mayBeEmpty) throw nothingToLearn(job, corpus);
    const content = { ...table, attachments, metadata: { ...metadata, input: { ...input, emptyLabels: empty } } };
    vectors = new Vectors(platform, content, { threads, kernels });
    if (placing.output !== undefined) await vectors.save(placing.output);
  }
  options.onReport?.({
    ...(vectors.metadata.input as InputSummary),
    sources: used,
    cutAnchors,
    ...leftOut(),
    spilledBytes: job.spool.spilledBytes,
    partitions: partitioning.count,
  });
  return vectors;
}
