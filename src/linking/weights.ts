import { OptionError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import { loadNetwork, type Network, type NetworkWeights, WIDTH } from "./network.js";
import fitted from "./weights.json" with { type: "json" };

/** What each kind of evidence counts for, in one or more networks whose scores are averaged. It is plain JSON. */
export interface LinkerWeights {
  /** Which candidate is best. */
  candidates: NetworkWeights[];
  /** Whether it is right, for a mention that was given and for one that was found. */
  given: NetworkWeights[];
  found: NetworkWeights[];
}

/** Fitted on English Wikipedia by `node bench/linking.js DATA fit`. */
const WEIGHTS: LinkerWeights = fitted;

const areNumbers = (row: unknown, length: number) =>
  Array.isArray(row) && row.length === length && row.every((value) => Number.isFinite(value));

function isLike(model: NetworkWeights, network?: NetworkWeights): boolean {
  const inputs = network?.inputs ?? {};
  return (
    String(Object.keys(inputs)) === String(Object.keys(model.inputs)) &&
    areNumbers(network?.units, WIDTH - 1) &&
    Object.values(inputs).every((row) => areNumbers(row, WIDTH))
  );
}

export type Networks = Record<keyof LinkerWeights, Network>;

export async function loadNetworks(weights = WEIGHTS, options: RunOptions = {}): Promise<Networks> {
  const load = (name: keyof LinkerWeights) => {
    const members = weights?.[name];
    if (Array.isArray(members) && members.length > 0 && members.every((each) => isLike(WEIGHTS[name][0], each))) {
      return loadNetwork(members, options);
    }
    throw new OptionError("The weights are not those of this version's linker. Make them with fitLinker.");
  };
  return { candidates: await load("candidates"), given: await load("given"), found: await load("found") };
}
