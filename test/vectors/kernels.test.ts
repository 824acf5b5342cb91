import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { Comparator, padded } from "../../src/kernels/abi/blocks.js";
import { mostSketchedFloats } from "../../src/kernels/abi/vectors.js";
import { Layout } from "../../src/kernels/layout.js";
import { Machine } from "../../src/kernels/machine.js";

/** Pads and sketches the rows in poisoned memory, and scores the query against them. */
async function sketchScores(kernels, comparator, query, rows) {
  const [dim, count] = [query.length, rows.length];
  const rowBytes = 64 * Math.ceil(dim / 16);
  const layout = new Layout("A test", "");
  const [raw, block, sketch, scratch, out] = Array.from({ length: 5 }, () => layout.bytes((count + 16) * rowBytes));
  const machine = await Machine.start(layout, { kernels });
  machine.floats(raw, (5 * (count + 16) * rowBytes) / 4).fill(NaN);
  machine.floats(raw, (count + 1) * dim).set([query, ...rows].flat());
  machine.kernels.padRows(raw, count + 1, 4 * dim, rowBytes, block);
  const scale = machine.kernels.sketchRows(block + rowBytes, count, rowBytes, sketch);
  const tolerance = machine.kernels.scoreSketch(comparator, block, sketch, count, rowBytes, scale, out, scratch);
  return { tolerance, scores: [...machine.floats(out, padded(count))] };
}

describe.each(Object.entries(Comparator))("a sketch's %s scores", (name, comparator) => {
  const exact = (query, row) =>
    query.reduce((sum, value, at) => sum + (name === "dot" ? value * row[at] : -Math.abs(value - row[at])), 0);

  async function check(query, rows) {
    const { tolerance, scores } = await sketchScores("simd", comparator, query, rows);
    rows.forEach((row, at) => expect(Math.abs(scores[at] - exact(query, row))).toBeLessThanOrEqual(tolerance));
    expect(scores.slice(rows.length).every((score) => score === -Infinity)).toBe(true);
    expect(await sketchScores("scalar", comparator, query, rows)).toEqual({ tolerance, scores });
    return tolerance;
  }

  test("are within their tolerance of float64's, and the same in both builds", async () => {
    const sizes = [fc.constantFrom(1, 3, 16, 50, 67), fc.integer({ min: 1, max: 19 }), fc.constantFrom(0.01, 1, 50)];
    const property = fc.asyncProperty(...sizes, fc.nat(), async (dim, count, reach, seed) => {
      const random = new Random(seed);
      const draw = (size) => Array.from({ length: dim }, () => Math.fround(size * (random.fraction() - 0.5)));
      const rows = Array.from({ length: count }, () => draw(1));
      expect(await check(draw(reach), rows)).toBeLessThan((padded(dim) + 8) * Math.max(1, reach) * 0.01);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("do not overflow on the longest rows, at their extremes", async () => {
    const filled = (value) => Array(mostSketchedFloats(comparator)).fill(value);
    for (const sign of [1, -1]) await check(filled(sign), [filled(1), filled(-1), filled(0.5 / 127)]);
  });
});
