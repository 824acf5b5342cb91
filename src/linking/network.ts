// A small network that turns named evidence into a score: a weighted sum, and one layer of bounded units beside it.
// Far from what it was fitted on, the units level off and the sum decides.

/** Named numbers, in parts. All evidence of one kind has the same names, one of which is `bias`. */
export type Evidence = readonly Readonly<Record<string, number>>[];

export interface NetworkWeights {
  /** For each name: its weight in the sum, and then in each unit. */
  inputs: Record<string, number[]>;
  /** What each unit counts for. */
  units: number[];
}

/** The sum and the units, which make a whole number of the kernels' panels. */
export const WIDTH = 16;
const sums = new Float64Array(WIDTH);

export const squash = (sum: number): number => sum / (1 + Math.abs(sum));

export function scoreOf(evidence: Evidence, { inputs, units }: NetworkWeights): number {
  sums.fill(0);
  for (const part of evidence) {
    for (const name in part) {
      const value = part[name];
      if (value === 0) continue;
      const weights = inputs[name];
      for (let at = 0; at < WIDTH; at++) sums[at] += value * weights[at];
    }
  }
  let score = sums[0];
  for (let at = 1; at < WIDTH; at++) score += units[at - 1] * squash(sums[at]);
  return score;
}

export function softmax(scores: number[]): number[] {
  const most = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - most));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}
