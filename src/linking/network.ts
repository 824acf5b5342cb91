// A small network that turns named evidence into a score: a weighted sum, and one layer of bounded units beside it.
// Far from what it was fitted on, the units level off and the sum decides.
import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";

/** Named numbers, in parts. All evidence of one kind has the same names in the same order, one of which is `bias`. */
export type Evidence = readonly Readonly<Record<string, number>>[];

export interface NetworkWeights {
  /** For each name, in the evidence's order: its weight in the sum, and then in each unit. */
  inputs: Record<string, number[]>;
  /** What each unit counts for. */
  units: number[];
}

export type Network = (evidence: Evidence) => number;

/** The sum and the units, which make a whole number of the kernels' panels. */
export const WIDTH = 32;

/** A unit passes its sum from 0 up to this. */
export const CEILING = 4;

/** The sum clamped to that range, without a branch that could not be predicted. */
export const squash = (sum: number): number => (Math.abs(sum) - Math.abs(sum - CEILING) + CEILING) / 2;

/** The score, from the `WIDTH` sums that start at `first`. */
export function scoreOfSums(sums: Float32Array, first: number, units: Float32Array): number {
  let score = sums[first];
  for (let at = 1; at < WIDTH; at++) score += units[at] * squash(sums[first + at]);
  return score;
}

/** The mean score of networks that read the same evidence. Their weights lie side by side, so one product serves all. */
export async function loadNetwork(members: readonly NetworkWeights[], options: RunOptions): Promise<Network> {
  const names = Object.keys(members[0].inputs);
  const length = padded(names.length);
  const width = members.length * WIDTH;
  const layout = new Layout("Linking", "");
  const [weights, input, output] = [length * width, length, width].map((count) => layout.words(count));
  const machine = await Machine.start(layout, options);
  machine.floats(weights, length * width).set(names.flatMap((name) => members.flatMap(({ inputs }) => inputs[name])));
  const [values, sums] = [machine.floats(input, length), machine.floats(output, width)];
  const unitWeights = members.map(({ units }) => Float32Array.of(0, ...units));
  return (evidence) => {
    let at = 0;
    for (const part of evidence) for (const name in part) values[at++] = part[name];
    machine.kernels.multiply(input, 1, 4 * length, weights, 4 * width, output);
    let total = 0;
    for (let member = 0; member < members.length; member++) {
      total += scoreOfSums(sums, member * WIDTH, unitWeights[member]);
    }
    return total / members.length;
  };
}

export function softmax(scores: number[]): number[] {
  const most = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - most));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}
