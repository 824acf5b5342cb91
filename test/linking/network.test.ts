import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { pullBack } from "../../src/linking/network-fitter.js";
import { CEILING, loadNetwork, WIDTH } from "../../src/linking/network.js";

/** The cross-entropy in float64. A lone option is weighed against a score of 0. */
function lossOf(sums, units, chosen) {
  const scores = Array.from({ length: Math.max(2, sums.length / WIDTH) }, (_, option) =>
    sums
      .slice(option * WIDTH, (option + 1) * WIDTH)
      .reduce((score, sum, at) => score + (at === 0 ? sum : units[at] * Math.min(CEILING, Math.max(0, sum))), 0),
  );
  return Math.log(scores.reduce((total, score) => total + Math.exp(score), 0)) - scores[chosen];
}

const slopes = (values, loss) =>
  values.map((value, at) => (loss(values.with(at, value + 1e-6)) - loss(values.with(at, value - 1e-6))) / 2e-6);

test.each([1, 3])("the linker's gradients for %i options are the finite differences", (options) => {
  const random = new Random(options);
  const draw = (length, reach) => Array.from({ length }, () => Math.fround(reach * (2 * random.fraction() - 1)));
  const [sums, units] = [draw(options * WIDTH, 6), draw(WIDTH, 0.2)];
  const [gradients, unitGradients] = [Float32Array.from(sums), new Float32Array(WIDTH)];
  pullBack(gradients, 1, Float32Array.from(units), unitGradients);
  const expected = [...slopes(sums, (own) => lossOf(own, units, 1)), ...slopes(units, (own) => lossOf(sums, own, 1))];
  expect([...gradients, ...unitGradients]).toEqual(expected.map((slope) => expect.closeTo(slope, 4)));
  expect(Math.max(...gradients.map(Math.abs))).toBeGreaterThan(0.01);
});

test("several networks give the mean of their scores", async () => {
  // Only the sum and the first unit have weights.
  const row = (sum, unit) => [sum, unit, ...Array(WIDTH - 2).fill(0)];
  const member = (bias, size, unit) => ({ inputs: { bias, size }, units: row(unit, 0).slice(0, -1) });
  const network = await loadNetwork([member(row(1, 0), row(2, 1), 3), member(row(-2, 1), row(0, 5), 0.5)], {});
  expect(network([{ bias: 1 }, { size: 2 }])).toBe((1 + 4 + 3 * 2 + (-2 + 0.5 * CEILING)) / 2);
});
