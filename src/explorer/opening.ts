// From files or a sample to something to explore.
import * as kbvec from "../browser/index.js";
import { openSource } from "../core/sources.js";
import { uncompressedName } from "../formats/bytes/file-names.js";
import { corpusFormatOfName } from "../formats/corpora/corpus-formats.js";
import { findSplits } from "../formats/graphs/split-folder.js";
import { sniffTensorFile } from "../formats/stored/sniff.js";
import { type Examples, type Moment, type Subject, subjectOf } from "./subject.js";

/** What the user chose on the first page, and under Kernels. */
export type Choices = Pick<kbvec.TrainOptions, "model" | "dim" | "time" | "kernels"> &
  Pick<kbvec.ReadOptions, "encoding" | "skipBadLines">;

/** How far the work has come. */
export interface Status extends Partial<kbvec.TrainingProgress> {
  name: string;
  graph?: kbvec.Graph;
  history?: Moment[];
}

export interface Work {
  choices: Choices;
  signal: AbortSignal;
  /** Ends training, and keeps the model. */
  stop: AbortSignal;
  report(status: Status): void;
}

export type Opener = (work: Work) => Promise<Subject>;

const WORD_VECTORS = /\.(vec|bin|w2v)$/i;
/** A longer run keeps every other moment. */
const MOST_MOMENTS = 400;

export async function trainOn(name: string, graph: kbvec.Graph, work: Work, examples?: Examples): Promise<Subject> {
  const { choices, signal, stop, report } = work;
  const { model, dim, time, kernels } = choices;
  let history: Moment[] = [];
  let every = 1;
  let reports = 0;
  const onProgress = (progress: kbvec.TrainingProgress) => {
    if (reports++ % every === 0 || progress.stage === "done") history = [...history, progress];
    if (history.length > MOST_MOMENTS) [history, every] = [history.filter((_, at) => at % 2 === 0), 2 * every];
    report({ name, graph, history, ...progress });
  };
  report({ name, graph, history, stage: "training", fraction: 0 });
  const trained = await kbvec.train(graph, { model, dim, time, kernels, signal, stop, onProgress });
  return { ...(await subjectOf(name, trained, examples)), graph, history };
}

export function readFacts(name: string, source: kbvec.GraphSource, { choices, signal, report }: Work) {
  const { encoding, skipBadLines } = choices;
  return kbvec.readGraph(source, { encoding, skipBadLines, signal, onProgress: (step) => report({ name, ...step }) });
}

export async function learnText(name: string, corpus: kbvec.CorpusSource, work: Work, more?: kbvec.AccumulateOptions) {
  const { dim, kernels, encoding, skipBadLines } = work.choices;
  const onProgress = (step: kbvec.Progress) => work.report({ name, ...step });
  return kbvec.accumulate(corpus, { ...more, dim, kernels, encoding, skipBadLines, signal: work.signal, onProgress });
}

export async function openStored(name: string, source: kbvec.Source, work: Work): Promise<Subject> {
  const options = { kernels: work.choices.kernels, signal: work.signal };
  work.report({ name, stage: "loading" });
  // The file says which of the two it is only once it is open.
  const loaded = await kbvec.loadModel(source, options).catch((error) => {
    if (!/is a vectors file/.test(error.message)) throw error;
    return kbvec.loadVectors(source, options);
  });
  return subjectOf(name, loaded);
}

function splitsAmong(where: string, files: File[]): kbvec.GraphSource {
  const splits = findSplits(
    where,
    files.map(({ name }) => name),
  );
  const fileOf = (name: unknown) => files.find((file) => file.name === name);
  return { train: fileOf(splits.train), valid: fileOf(splits.valid), test: fileOf(splits.test) };
}

/** Files named as splits are read as splits, and any others as one graph. */
function graphSource(files: File[]): kbvec.GraphSource {
  return files.length > 1 && files.some(({ name }) => /train/i.test(name)) ? splitsAmong("These files", files) : files;
}

export function openFolder(name: string, files: Promise<File[]>): Opener {
  return async (work) => trainOn(name, await readFacts(name, splitsAmong(name, await files), work), work);
}

const nameOf = (files: File[]) => files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : "");

export function openText(files: File[]): Opener {
  return async (work) => subjectOf(nameOf(files), await learnText(nameOf(files), files, work));
}

export function openFiles(files: File[]): Opener {
  const [first] = files;
  return async (work) => {
    const { isStored } = await sniffTensorFile(await openSource(first));
    if (isStored || first.name.endsWith(".safetensors")) return openStored(first.name, first, work);
    if (WORD_VECTORS.test(uncompressedName(first.name))) {
      return subjectOf(first.name, await kbvec.loadVectors(first, { ...work.choices, signal: work.signal }));
    }
    if (corpusFormatOfName(first.name) === "mediawiki") return openText(files)(work);
    return trainOn(nameOf(files), await readFacts(nameOf(files), graphSource(files), work), work);
  };
}
