// Successive halving: many settings get a short run, and the best third go on to one three times as long.
import { indices } from "../core/arrays.js";
import { DivergenceError, InputError, LimitError } from "../core/errors.js";
import { clamp } from "../core/numbers.js";
import { checkChoice, checkPositive, checkSeed, type Progress, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { Random } from "../core/random.js";
import { evaluate } from "../evaluate/link-prediction.js";
import { countFacts, type Graph } from "../graph/graph.js";
import { holdOut } from "../graph/holdout.js";
import { pickTriples } from "../graph/queries.js";
import { countThreads } from "../kernels/team.js";
import { MODEL_NAMES, type ModelName } from "../models/architectures.js";
import { scanCost } from "../models/scan.js";
import type { Settings } from "../models/settings.js";
import { OPERATIONS_A_SECOND, updateCost } from "./cost.js";
import { lendFacts, prepareData } from "./data.js";
import { chooseSettings } from "./defaults.js";
import { train } from "./train.js";
import { vary } from "./tune-space.js";
import type { GraphShape } from "./tuning.js";

export interface TuneOptions extends RunOptions {
  /** Seconds for the whole search. The default is 60. */
  time?: number;
  /** The models to choose among. The default is all of them. */
  models?: readonly ModelName[];
  /** Facts to judge by, in place of the graph's own `valid`. */
  valid?: Graph;
  seed?: number;
  onProgress?(progress: Progress & { bestMrr?: number }): void;
}

export interface Trial {
  /** From 1. Later rounds train for longer. */
  round: number;
  seconds: number;
  /** 0 for settings that diverged or did not fit the memory. */
  validationMrr: number;
  settings: Settings;
}

export interface Tuning {
  /** For `train`. */
  settings: Settings;
  /** The filtered MRR of the winner's last trial, on this many validation facts. */
  validationMrr: number;
  validationFacts: number;
  seconds: number;
  trials: Trial[];
}

const DEFAULT_SECONDS = 60;
const SURVIVAL = 3;
const MOST_CONTENDERS = 243;
/** A shorter trial says too little of a longer one. */
const LEAST_SECONDS = 0.3;
const LEAST_EPOCHS = 3;
/** Judging takes about this share of a first trial. */
const JUDGING_SHARE = 0.1;
const [LEAST_JUDGED, MOST_JUDGED] = [500, 5000];

/** The graph without its test facts, and with validation facts that no trial learns. */
function withValidation(graph: Graph, valid: Graph | undefined, seed: number): Graph {
  const { entities, relations, ...data } = lendFacts(prepareData(graph, valid), seed);
  const spare = () => holdOut(data.facts, entities.size, relations.size, Math.ceil(countFacts(data.facts) / 10), seed);
  const { kept, held } = data.valid.length > 0 ? { kept: data.kept, held: data.valid } : spare();
  if (held.length === 0) {
    throw new InputError(
      "no fact can be held out to judge settings by, since each is the last of an entity. Give some with --valid.",
      { file: graph.name },
    );
  }
  return { name: graph.name, entities, relations, facts: kept, valid: held };
}

/** How many settings each round tries. The last has two or three. */
function roundSizes(contenders: number): number[] {
  return contenders <= SURVIVAL ? [contenders] : [contenders, ...roundSizes(Math.ceil(contenders / SURVIVAL))];
}

function planRounds(shape: GraphShape, defaults: Settings[], time: number, threads: number): number[] {
  const cost = defaults.reduce((sum, settings) => sum + updateCost(settings), 0) / defaults.length;
  const least = Math.max(LEAST_SECONDS, (LEAST_EPOCHS * shape.factCount * cost) / (threads * OPERATIONS_A_SECOND));
  let contenders = MOST_CONTENDERS;
  while (contenders > Math.max(2, defaults.length) && contenders * roundSizes(contenders).length * least > time)
    contenders--;
  return roundSizes(contenders);
}

export async function tune(platform: Platform, graph: Graph, options: TuneOptions = {}): Promise<Tuning> {
  const start = performance.now();
  const spent = () => (performance.now() - start) / 1000;
  const { time = DEFAULT_SECONDS, seed = 0, threads, kernels, signal } = options;
  const models = options.models?.length ? [...new Set(options.models)] : MODEL_NAMES;
  checkPositive("time", time);
  checkSeed(seed);
  for (const model of models) checkChoice("model", model, MODEL_NAMES);
  const data = withValidation(graph, options.valid, seed);
  const shape = {
    entityCount: data.entities.size,
    relationCount: data.relations.size,
    factCount: countFacts(data.facts),
  };
  const cores = countThreads(platform, options);
  const defaults = models.map((model) => chooseSettings(shape, { model, seed }, cores));
  const sizes = planRounds(shape, defaults, time, cores);

  const random = new Random(seed, sizes[0]);
  const allowance = (JUDGING_SHARE * time * cores * OPERATIONS_A_SECOND) / (sizes.length * sizes[0]);
  const affordable = Math.floor(allowance / scanCost({ ...shape, ...defaults[0] }, 2, 0));
  const sample = random
    .shuffle(indices(countFacts(data.valid!)))
    .subarray(0, clamp(affordable, LEAST_JUDGED, MOST_JUDGED));
  const judged = { ...data, test: pickTriples(data.valid!, sample) };

  const trials: Trial[] = [];
  /** What the latest trial took beyond its training. */
  let overhead = 0;
  const attempt = async (settings: Settings, round: number, slot: number): Promise<Trial> => {
    const began = spent();
    const seconds = Math.max(slot / 4, slot - overhead, 0.01);
    const bestMrr = trials.length > 0 ? Math.max(...trials.map(({ validationMrr }) => validationMrr)) : undefined;
    const onProgress = () => options.onProgress?.({ stage: "tuning", fraction: Math.min(1, spent() / time), bestMrr });
    try {
      const model = await train(platform, data, { settings, time: seconds, threads, kernels, signal, onProgress });
      const { mrr } = await evaluate(model, judged, { signal });
      overhead = spent() - began - seconds;
      return { round, seconds, validationMrr: mrr, settings: { ...settings, updates: model.training!.updates } };
    } catch (error) {
      if (!(error instanceof DivergenceError || error instanceof LimitError)) throw error;
      return { round, seconds, validationMrr: 0, settings };
    }
  };

  let contenders = Array.from(
    { length: sizes[0] },
    (_, at) => defaults[at] ?? vary(defaults[at % defaults.length], random),
  );
  let ranked: Trial[] = [];
  for (const [round, size] of sizes.entries()) {
    const end = spent() + (time - spent()) / (sizes.length - round);
    const first = trials.length;
    for (const [at, settings] of contenders.slice(0, size).entries()) {
      if (trials.length > 0 && spent() >= time) break;
      trials.push(await attempt(settings, round + 1, (end - spent()) / (size - at)));
    }
    if (trials.length > first) ranked = trials.slice(first).sort((a, b) => b.validationMrr - a.validationMrr);
    contenders = ranked.map(({ settings }) => settings);
  }

  const { settings, validationMrr } = ranked[0];
  if (validationMrr === 0) throw new LimitError("No trial gave a model. Run kbvec train on this graph to see why.");
  // A trial may be shorter than a default run.
  const { updates, stopEarly: _stopEarly, ...chosen } = settings;
  const full = chooseSettings(shape, chosen, cores);
  return {
    settings: { ...full, updates: Math.max(updates, full.updates) },
    validationMrr,
    validationFacts: sample.length,
    seconds: spent(),
    trials,
  };
}
