// The settings that `tune` tries: the defaults, and random departures from them.
import { clamp } from "../core/numbers.js";
import type { Random } from "../core/random.js";
import type { Settings } from "../models/settings.js";
import { MOST_DIM } from "../models/weights.js";

const rounded = (value: number) => Number(value.toPrecision(2));

/** A copy of the defaults, in which each setting has changed by even chances. */
export function vary(defaults: Settings, random: Random): Settings {
  const varied = { ...defaults };
  const oneOf = (...choices: number[]) => choices[random.below(choices.length)];
  const scaled = (value: number) => rounded(value * oneOf(0.3, 0.5, 2, 3));
  const changes: Partial<Record<keyof Settings, (value: number) => number>> = {
    dim: (dim) => Math.min(MOST_DIM, 8 * Math.ceil((dim * oneOf(0.5, 0.75, 1.5, 2)) / 8)),
    rate: scaled,
    ...(defaults.recipe === "fast" && {
      relationRate: scaled,
      sharpness: (sharpness) => rounded(sharpness * oneOf(0.5, 0.7, 1.4, 2)),
      dropout: (dropout) => rounded(clamp(dropout + oneOf(-0.1, 0.1, 0.2), 0, 0.6)),
      negatives: (negatives) => Math.ceil(negatives * oneOf(0.5, 2)),
      // A model that has no penalty by default has none that suits it.
      penalty: scaled,
    }),
  };
  for (const [name, change] of Object.entries(changes) as ["rate", (value: number) => number][]) {
    if (random.below(2)) varied[name] = change(defaults[name]);
  }
  return varied;
}
