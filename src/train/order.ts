import { countFacts } from "../graph/graph.js";
import { calibrationCost } from "../models/calibrate.js";
import type { Settings } from "../models/settings.js";
import { shapeOf } from "../models/store.js";
import { OPERATIONS_A_SECOND } from "./cost.js";
import { lastPassUpdates, type TrainingData } from "./data.js";
import type { Request } from "./options.js";
import type { Course } from "./run.js";
import { planValidation } from "./validation.js";

/** What a call of `train` comes to. */
export interface Order {
  data: TrainingData;
  request: Request;
  settings: Settings;
  /** When the caller's clock began. */
  start: number;
}

export function planOrder({ data, request: { time }, settings }: Order) {
  const shape = shapeOf({ ...data, settings });
  const factCount = countFacts(data.facts);
  const validation = data.valid.length > 0 ? planValidation(shape, data, settings) : undefined;
  const calibrationSeconds = calibrationCost(shape, factCount) / OPERATIONS_A_SECOND;
  const course: Course = {
    settings,
    factCount,
    time: time ? { total: time, stages: Math.max(time / 2, time - calibrationSeconds) } : undefined,
    reserved: lastPassUpdates(data, settings.updates),
    checks: validation?.checks,
  };
  return { shape, course, validation };
}
