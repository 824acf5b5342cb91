// Training fixes no common level or spread for the scores of different relations.
import type { Facts } from "../graph/graph.js";

/** The mean and the deviation of each relation's marked scores. One with few borrows from all. */
export function measureRelations(triples: Facts, scores: Float32Array, marks: Uint8Array, relationCount: number) {
  const average = (of: (at: number, relation: number) => number, borrowed: number) => {
    const [sums, counts] = [new Float64Array(relationCount), new Float64Array(relationCount)];
    for (let at = 0; at < marks.length; at++) {
      sums[triples[3 * at + 1]] += marks[at] * of(at, triples[3 * at + 1]);
      counts[triples[3 * at + 1]] += marks[at];
    }
    const overall = sums.reduce((a, b) => a + b) / (counts.reduce((a, b) => a + b) || 1);
    return sums.map((sum, relation) => (sum + borrowed * overall) / (counts[relation] + borrowed));
  };
  const means = average((at) => scores[at], 0.01);
  const variances = average((at, relation) => (scores[at] - means[relation]) * (scores[at] - means[relation]), 2);
  // Knots must stay apart in float32.
  const deviations = variances.map((variance, at) => Math.max(Math.sqrt(variance) || 1, 1e-4 * Math.abs(means[at])));
  return { means, deviations };
}
