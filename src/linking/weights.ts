import { OptionError } from "../core/errors.js";
import { type NetworkWeights, WIDTH } from "./network.js";
import fitted from "./weights.json" with { type: "json" };

/** What each kind of evidence counts for. It is plain JSON. */
export interface LinkerWeights {
  /** Which candidate is best. */
  candidates: NetworkWeights;
  /** Whether it is right, for a mention that was given and for one that was found. */
  given: NetworkWeights;
  found: NetworkWeights;
}

/** Fitted on English Wikipedia by `node bench/linking.js DATA fit`. */
export const WEIGHTS: LinkerWeights = fitted;

const areNumbers = (row: unknown, length: number) =>
  Array.isArray(row) && row.length === length && row.every((value) => Number.isFinite(value));

export function checkWeights(weights: LinkerWeights = WEIGHTS): void {
  for (const name of ["candidates", "given", "found"] as const) {
    const { inputs, units } = weights?.[name] ?? {};
    const wanted = Object.keys(WEIGHTS[name].inputs);
    if (areNumbers(units, WIDTH - 1) && wanted.every((input) => areNumbers(inputs?.[input], WIDTH))) continue;
    throw new OptionError("The weights are not those of this version's linker. Make them with fitLinker.");
  }
}
