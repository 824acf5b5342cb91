import { DEFAULT_MEMORY } from "../core/budget.js";
import { OptionError } from "../core/errors.js";
import { checkChoice, checkInteger, checkNumber, checkSeed } from "../core/options.js";

export const METHODS = ["plain", "weighted", "reflective"] as const;
export const INDEX_KINDS = ["sparse", "gaussian"] as const;
export const SOURCES = [
  "window",
  "sides",
  "article",
  "links",
  "anchors",
  "names",
  "values",
  "classes",
  "properties",
] as const;

export type Method = (typeof METHODS)[number];
export type SourceName = (typeof SOURCES)[number];

/** All that decides the vectors, besides the input. They are stored in the vectors' metadata. */
export interface Settings {
  /** `plain` sums index vectors, `weighted` damps common contexts, and `reflective` also whitens and sums again. */
  method: Method;
  dim: number;
  /** How many tokens on each side are a token's context. */
  window: number;
  /** What a neighbour counts for at each distance, nearest first. Its length is the window. */
  positionWeights: number[];
  /** Rarer words and link targets are left out. An entity with an article or a fact is always kept. */
  minCount: number;
  /** How often `reflective` accumulates. */
  passes: number;
  index: (typeof INDEX_KINDS)[number];
  /** How much each source counts. 0 turns it off. */
  weights: Record<SourceName, number>;
  /** Whether a link or a fact counts 1 + the link relatedness of its two entities, instead of 1. */
  relatedness: boolean;
  /** In MiB. Counts and tables that pass their share of it go to the disk. */
  memory: number;
  seed: number;
}

export type SettingsOptions = Partial<Omit<Settings, "weights">> & { weights?: Partial<Settings["weights"]> };

const MOST_WINDOW = 100;
/** Counts are float32, and zero stands for a pair that has not been seen. */
const LEAST_POSITION_WEIGHT = 1e-6;
const MOST_WEIGHT = 1000;

const DAMPED_WEIGHTS: Settings["weights"] = {
  window: 1,
  sides: 1,
  article: 0.2,
  links: 1.2,
  anchors: 0.2,
  names: 0.2,
  values: 1,
  classes: 1,
  properties: 1,
};

/** With no text, its name is all that is said of an entity in words. */
const GRAPH_WEIGHTS = { ...DAMPED_WEIGHTS, names: 1 };

/** The proposal starts with every weight at 1, and does not use names. */
const PLAIN_WEIGHTS = Object.fromEntries(SOURCES.map((name) => [name, name === "names" ? 0 : 1]));

/** The nearest words say most of what a word is, and the farther ones what it is about. `sides` covers the first. */
function positionWeightsOf(window: number, hasSides: boolean): number[] {
  const distances = Array.from({ length: window }, (_, at) => at + 1);
  return distances.map((distance) =>
    hasSides ? (window + 1 - distance) / window : 1 / (distance * Math.sqrt(distance)),
  );
}

function checkOptions(options: SettingsOptions): void {
  const { window, positionWeights, weights } = options;
  if (!Array.isArray(positionWeights ?? [])) throw new OptionError("positionWeights must be a list of numbers.");
  checkChoice("method", options.method, METHODS);
  checkChoice("index", options.index, INDEX_KINDS);
  checkInteger("dim", options.dim, 1, 2048);
  checkInteger("window", window, 1, MOST_WINDOW);
  checkInteger("minCount", options.minCount, 1);
  checkInteger("passes", options.passes, 1, 100);
  checkInteger("memory", options.memory, 16, 2 ** 20);
  checkSeed(options.seed);
  checkInteger("The number of positionWeights", positionWeights?.length, window ?? 1, window ?? MOST_WINDOW);
  for (const weight of positionWeights ?? []) {
    checkNumber("A position's weight", weight, LEAST_POSITION_WEIGHT, MOST_WEIGHT);
  }
  for (const [name, weight] of Object.entries(weights ?? {})) {
    checkChoice("A source", name, SOURCES);
    checkNumber(`The weight of ${name}`, weight, 0, MOST_WEIGHT);
  }
  if ((options.method ?? "reflective") === "reflective") return;
  if ((options.passes ?? 1) > 1) {
    throw new OptionError(`The ${options.method} method makes one pass. Leave out passes, or use reflective.`);
  }
  if (weights?.sides) {
    throw new OptionError(`The ${options.method} method has no sides. Leave out their weight, or use reflective.`);
  }
}

export function resolveSettings(options: SettingsOptions, hasText = true): Settings {
  checkOptions(options);
  const method = options.method ?? "reflective";
  const window = options.window ?? options.positionWeights?.length ?? 8;
  const defaults = method === "plain" ? PLAIN_WEIGHTS : hasText ? DAMPED_WEIGHTS : GRAPH_WEIGHTS;
  const weights = Object.fromEntries(SOURCES.map((name) => [name, options.weights?.[name] ?? defaults[name]]));
  if (method !== "reflective" || weights.window === 0) weights.sides = options.weights?.sides ?? 0;
  return {
    method,
    dim: options.dim ?? 300,
    window,
    positionWeights: options.positionWeights ?? positionWeightsOf(window, weights.sides > 0),
    minCount: options.minCount ?? 5,
    passes: options.passes ?? (method === "reflective" ? 5 : 1),
    index: options.index ?? "sparse",
    weights: weights as Settings["weights"],
    relatedness: options.relatedness ?? false,
    memory: options.memory ?? DEFAULT_MEMORY,
    seed: options.seed ?? 0,
  };
}
