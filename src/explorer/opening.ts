// From files or a sample to something to explore.
import * as kbvec from "../browser/index.js";
import { openSource } from "../core/sources.js";
import { abandon } from "../formats/bytes/chunks.js";
import { uncompressedName } from "../formats/bytes/file-names.js";
import { corpusFormatOfName } from "../formats/corpora/corpus-formats.js";
import { sniffWord2vec } from "../formats/exchange/word2vec-sniff.js";
import { findSplits, SPLIT_WORDS } from "../formats/graphs/split-folder.js";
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

export function readFacts(name: string, source: kbvec.GraphSource, { choices, signal, report }: Work, names?: File) {
  const { encoding, skipBadLines } = choices;
  const onProgress = (step: kbvec.Progress) => report({ name, ...step });
  return kbvec.readGraph(source, { names, encoding, skipBadLines, signal, onProgress });
}

export async function learnText(name: string, corpus: kbvec.CorpusSource, work: Work, more?: kbvec.AccumulateOptions) {
  const { dim, kernels, encoding, skipBadLines } = work.choices;
  const onProgress = (step: kbvec.Progress) => work.report({ name, ...step });
  return kbvec.accumulate(corpus, { dim, kernels, encoding, skipBadLines, signal: work.signal, onProgress, ...more });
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

/** Reads files as Node reads the folder that holds them: its splits, and then its display names. */
async function readSplits(name: string, files: File[], work: Work): Promise<kbvec.Graph> {
  const byName = new Map<unknown, File>(files.map((file) => [file.name, file]));
  const splits = findSplits(name, [...byName.keys()] as string[]);
  const [train, valid, test] = [splits.train, splits.valid, splits.test].map((each) => byName.get(each));
  let graph = await readFacts(name, { train, valid, test }, work);
  for (const each of splits.names) {
    graph = { ...(await readFacts(name, graph, work, byName.get(each))), report: graph.report };
  }
  return graph;
}

/** Whether one is named for training, and another for validation or testing. */
function areSplits(files: File[]): boolean {
  const has = (words: string) => files.some(({ name }) => new RegExp(`(^|[-_. ])(${words})([-_.]|$)`, "i").test(name));
  return files.length > 1 && has(SPLIT_WORDS.train) && has(`${SPLIT_WORDS.valid}|${SPLIT_WORDS.test}`);
}

export function openFolder(name: string, files: Promise<File[]>): Opener {
  return async (work) => trainOn(name, await readSplits(name, await files, work), work);
}

/** Whether a file is word2vec's or GloVe's, by its name or its first line. */
async function holdsWordVectors(file: File): Promise<boolean> {
  if (WORD_VECTORS.test(uncompressedName(file.name))) return true;
  const { isWord2vec, input } = await sniffWord2vec(await openSource(file));
  await abandon(input.chunks);
  return isWord2vec;
}

const nameOf = (files: File[]) => files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : "");

export function openText(files: File[]): Opener {
  return async (work) => subjectOf(nameOf(files), await learnText(nameOf(files), files, work));
}

export function openFiles(files: File[]): Opener {
  const [first] = files;
  return async (work) => {
    const { isStored } = await sniffTensorFile(await openSource(first));
    if (isStored || uncompressedName(first.name).endsWith(".safetensors")) return openStored(first.name, first, work);
    if (await holdsWordVectors(first)) {
      work.report({ name: first.name, stage: "loading" });
      return subjectOf(first.name, await kbvec.loadVectors(first, { ...work.choices, signal: work.signal }));
    }
    if (corpusFormatOfName(first.name) === "mediawiki") return openText(files)(work);
    const name = nameOf(files);
    return trainOn(name, await (areSplits(files) ? readSplits : readFacts)(name, files, work), work);
  };
}
