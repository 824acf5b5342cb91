// Searches the weights of `accumulate`, judged by linking from context on articles that are held out.
import { InputError } from "../core/errors.js";
import { mean } from "../core/numbers.js";
import { checkInteger, checkPositive } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { Random } from "../core/random.js";
import { ContextTest } from "../evaluate/context-recall.js";
import { type CorpusOptions, CorpusReader, type CorpusSource } from "../formats/corpora/read-corpus.js";
import type { Graph } from "../graph/graph.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { type Document, isRedirect, type Page } from "../text/document.js";
import { loadDigest, partsOf } from "../vectors/digests.js";
import { Vectors } from "../vectors/vectors.js";
import { type Corpus, readCorpus } from "./corpus.js";
import { accumulateInMemory } from "./in-memory.js";
import { Job, type JobOptions } from "./job.js";
import { titleLabel } from "./naming.js";
import { learnPositionWeights, type LearntPositions } from "./position-weights.js";
import { resolveSettings, type Settings, type SettingsOptions } from "./settings.js";
import { countSources } from "./sources.js";
import type { Scratch } from "./spool.js";
import { type WeighedSource, weighSources } from "./weighing.js";
import { countWindows } from "./windows.js";

export interface CorpusTuneOptions extends SettingsOptions, JobOptions, CorpusOptions {
  graph?: Graph;
  /** How many sets of source weights to try. The default is 12, or as many as `time` allows. */
  trials?: number;
  /** In seconds. No random trial starts that would end later, and so the result depends on the machine. */
  time?: number;
}

export interface CorpusTrial extends Pick<Settings, "weights" | "positionWeights"> {
  /** Of the held-out links' targets among all entities, from the words around the links. */
  mrr: number;
}

export interface CorpusTuning {
  /** For `accumulate`. */
  settings: Settings;
  validationMrr: number;
  /** How many held-out links each trial was judged on. */
  validationLinks: number;
  positions?: LearntPositions;
  /** In order. The first has the settings that the search started from. */
  trials: CorpusTrial[];
}

const TRIALS = 12;
/** One article in this many is held out, until they have `MOST_HELD_CHARACTERS`. */
const HELD_ONE_IN = 10;
const MOST_HELD_CHARACTERS = 2 ** 24;
/** A trial multiplies each of the best weights so far by one of these. */
const FACTORS = [1 / 3, 1 / 2, 2 / 3, 1, 1, 3 / 2, 2, 3];
const MOST_WEIGHT = 100;

export function checkCorpusTuning(options: Omit<CorpusTuneOptions, "graph">): Settings {
  checkInteger("trials", options.trials, 0, 10_000);
  checkPositive("time", options.time);
  return resolveSettings(options);
}

/** An article that comes again goes where it went before, so that no copy of a held-out one is learnt from. */
async function* holdOut(pages: AsyncIterable<Page>, held: Document[]): AsyncGenerator<Page> {
  const digest = await loadDigest();
  const fates = new Map<number, boolean>();
  let characters = 0;
  function isHeld(article: Document): boolean {
    const key = digest(partsOf(article));
    if (fates.has(key) || characters >= MOST_HELD_CHARACTERS) return fates.get(key) ?? false;
    const holds = (fates.size + 1) % HELD_ONE_IN === 0;
    fates.set(key, holds);
    if (holds) {
      held.push(article);
      characters += article.text.length;
    }
    return holds;
  }
  for await (const page of pages) if (isRedirect(page) || !page.links?.length || !isHeld(page)) yield page;
}

class Search {
  readonly trials: CorpusTrial[] = [];
  links = 0;
  /** What the latest trial took. */
  seconds = 0;

  constructor(
    private readonly job: Job,
    private readonly corpus: Corpus,
    private readonly held: readonly Document[],
  ) {}

  /** The earliest of the best. */
  get best(): CorpusTrial {
    return this.trials.reduce((best, trial) => (trial.mrr > best.mrr ? trial : best));
  }

  /** `sources` were counted with these `positionWeights`. */
  async attempt(sources: WeighedSource[], positionWeights: number[], weights: Settings["weights"]): Promise<void> {
    const { job, corpus } = this;
    const start = performance.now();
    const { table } = await accumulateInMemory(job, corpus.vocabulary, sources, weights);
    const vectors = new Vectors(job.platform, table, job.options);
    const test = new ContextTest(vectors, { ...job.options, seed: job.settings.seed });
    for (const { text, links } of this.held) {
      for (const [from, end, title] of links!) test.offer(text, { start: from, end }, titleLabel(title));
    }
    const ranks = await test.ranks();
    if (ranks.length === 0) throw tooFewLinks();
    this.trials.push({ weights, positionWeights, mrr: mean(ranks.map((rank) => 1 / rank)) });
    this.links = ranks.length;
    this.seconds = (performance.now() - start) / 1000;
  }
}

const tooFewLinks = () =>
  new InputError(
    `Tuning holds out one linked article in ${HELD_ONE_IN}, and needs it to link to entities that the others do. Give more articles with links.`,
  );

/** The corpus is read and counted once. Each trial only accumulates again. */
export async function tuneCorpus(
  platform: Platform,
  source: CorpusSource,
  options: CorpusTuneOptions = {},
  scratch?: Scratch,
): Promise<CorpusTuning> {
  const settings = checkCorpusTuning(options);
  const { graph, time = Infinity, trials = time === Infinity ? TRIALS : Infinity } = options;
  const deadline = performance.now() + 1000 * time;
  const job = new Job(platform, settings, options, scratch);
  const { log } = (await Machine.start(new Layout("Tuning", ""), options)).kernels;
  const held: Document[] = [];
  const corpus = await readCorpus(job, {
    pages: holdOut(new CorpusReader(platform, options).pages(source), held),
    graph,
  });
  let sources = held.length > 0 ? await weighSources(job, corpus.vocabulary, await countSources(job, corpus, log)) : [];
  if (sources.length === 0) throw tooFewLinks();
  const search = new Search(job, corpus, held);
  await search.attempt(sources, settings.positionWeights, settings.weights);

  const others = sources.filter(({ name }) => name !== "window");
  const positions = others.length < sources.length ? await learnPositionWeights(job, corpus) : undefined;
  if (positions) {
    const window = await countWindows(job, corpus, positions.weights);
    const learnt = [...(await weighSources(job, corpus.vocabulary, { window })), ...others];
    await search.attempt(learnt, positions.weights, settings.weights);
    if (search.best.positionWeights === positions.weights) sources = learnt;
  }

  const random = new Random(settings.seed);
  // Only the weights' ratios matter, so the first source's stays.
  const varied = [...new Set(sources.map(({ name }) => name))].slice(1);
  for (let trial = 0; trial < trials && varied.length > 0; trial++) {
    if (performance.now() + 1000 * search.seconds > deadline) break;
    const weights = { ...search.best.weights };
    for (const name of varied) {
      weights[name] = Math.min(
        MOST_WEIGHT,
        Number((weights[name] * FACTORS[random.below(FACTORS.length)]).toPrecision(2)),
      );
    }
    await search.attempt(sources, search.best.positionWeights, weights);
  }
  const { mrr, ...chosen } = search.best;
  return {
    settings: { ...settings, ...chosen },
    validationMrr: mrr,
    validationLinks: search.links,
    positions,
    trials: search.trials,
  };
}
