// Settings from a graph's shape and a budget. docs/training.md gives the reasons.
import { clamp } from "../core/numbers.js";
import { checkSettings, type Settings } from "../models/settings.js";
import { hasMatrices } from "../models/weights.js";
import { OPERATIONS_A_SECOND, updateCost } from "./cost.js";
import type { Request } from "./options.js";
import { type GraphShape, TUNINGS } from "./tuning.js";

const PAPER = { dim: 50, rate: 0.01 };
/** The paper recipe has one negative for each fact, and needs this many times the epochs. */
const PAPER_EPOCHS = 10;

const DIMS = [32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
/** Time buys no more dimensions once the weights pass this many floats. */
const MOST_FLOATS = 2 ** 26;
/** So many are worth having however many entities there are. */
const FEW_DIMS = 64;

/** Sparse graphs need more epochs than dense ones, and small graphs more than large ones. */
function usualEpochs({ entityCount, factCount }: GraphShape): number {
  return Math.round(clamp(Math.max(10 + (30 * entityCount) / factCount, 1.5e6 / factCount), 10, 100));
}

/** The dimensions that are worth having, smallest first. */
function usefulDims({ entityCount, relationCount }: GraphShape, model: Settings["model"]): number[] {
  const floats = (dim: number) =>
    dim * ((dim > FEW_DIMS ? entityCount : 0) + 2 * relationCount * (hasMatrices(model) ? dim : 1));
  const most = Math.min(TUNINGS[model].mostDim, 12 * Math.sqrt(entityCount));
  return DIMS.filter((dim, index) => index === 0 || (dim <= most && floats(dim) <= MOST_FLOATS));
}

const rounded = <Values extends object>(values: Values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value.toPrecision(3))])) as Values;

/** `threads` counts only with a budget of time. */
export function chooseSettings(shape: GraphShape, { epochs, time, ...given }: Request, threads: number): Settings {
  const { model = "se", recipe = "fast" } = given;
  const tuning = TUNINGS[model];
  // A round is one step, and a small graph needs several in an epoch.
  const round = clamp(Math.floor(shape.factCount / 2500), 2, 8);
  const sampling = { model, recipe, batch: 128, round, negatives: 256, samples: 8, ...given };
  const operations = time && time * (recipe === "paper" ? 1 : Math.min(threads, sampling.round)) * OPERATIONS_A_SECOND;
  const usualUpdates = usualEpochs(shape) * shape.factCount * (recipe === "paper" ? PAPER_EPOCHS : 1);

  const dims = usefulDims(shape, model);
  const isAffordable = (dim: number) =>
    operations ? tuning.patience * usualUpdates * updateCost({ ...sampling, dim }) <= operations : dim <= tuning.dim;
  const dim = given.dim ?? (recipe === "paper" ? PAPER.dim : (dims.findLast(isAffordable) ?? dims[0]));

  const planned = operations ? Math.ceil(operations / updateCost({ ...sampling, dim })) : usualUpdates;
  const updates = given.updates ?? (epochs ? epochs * shape.factCount : planned);

  const settings = {
    seed: 0,
    dim,
    updates,
    stopEarly: !(epochs || time || given.updates),
    ...rounded({ ...tuning.start(dim), ...tuning.learning(shape, dim, updates / shape.factCount) }),
    ...(recipe === "paper" && { rate: PAPER.rate }),
    ...sampling,
  };
  checkSettings(settings);
  return settings;
}
