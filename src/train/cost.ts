import type { Settings } from "../models/settings.js";
import { hasMatrices } from "../models/weights.js";

/** 16-bit operations a second on one core of an ordinary recent machine. Plans rest on it, and never on a clock. */
export const OPERATIONS_A_SECOND = 3e10;

/** The work of one update, in the units of `scanCost`. The constants were fitted to measured runs. */
export function updateCost({
  model,
  recipe,
  dim,
  negatives,
  batch,
}: Pick<Settings, "model" | "recipe" | "dim" | "negatives" | "batch">): number {
  const matrix = hasMatrices(model) ? dim * dim : 0;
  if (recipe === "paper") return 14 * matrix + 150 * dim + 4000;
  const rows = 1 + negatives / batch;
  return 2 * negatives * (dim + 40) + rows * (7 * matrix + 250 * dim) + 20_000;
}
