// Settings from a graph's shape. docs/methods.md gives the reasons.
import { checkSettings, type Settings } from "../models/settings.js";
import { OPERATIONS_A_SECOND, updateCost } from "./cost.js";
import type { Request } from "./options.js";

export interface GraphShape {
  entityCount: number;
  relationCount: number;
  factCount: number;
}

export function chooseSettings(
  { factCount }: GraphShape,
  { epochs, time, ...given }: Request,
  threads: number,
): Settings {
  const { model = "se", recipe = "fast" } = given;
  const base = {
    model,
    recipe,
    seed: 0,
    dim: recipe === "paper" ? 50 : 64,
    rate: recipe === "paper" ? 0.01 : 3,
    relationRate: 0.3,
    entitySpread: 1,
    relationSpread: 0,
    relationIdentity: 1,
    damping: 0.1,
    batch: 128,
    round: 8,
    negatives: 256,
    samples: 8,
    sharpness: 2,
    dropout: 0,
    penalty: 0,
    ...given,
  };
  const updates = time
    ? Math.round((time * threads * OPERATIONS_A_SECOND) / updateCost(base))
    : (epochs ?? 20) * factCount;
  const settings = { updates, stopEarly: !(epochs || time || given.updates), ...base };
  checkSettings(settings);
  return settings;
}
