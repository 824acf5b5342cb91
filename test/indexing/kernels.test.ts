import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { planWhitening } from "../../src/indexing/whitening.js";
import { Layout } from "../../src/kernels/layout.js";
import { Machine } from "../../src/kernels/machine.js";
import { dot } from "./fixtures.js";

const range = (length) => Array.from({ length }, (_, at) => at);

describe.each(["simd", "scalar"])("%s", (kernels) => {
  async function start(sizes) {
    const layout = new Layout("A test", "");
    const at = Object.fromEntries(Object.entries(sizes).map(([name, words]) => [name, layout.words(words)]));
    return { machine: await Machine.start(layout, { kernels }), ...at };
  }

  test("a piece multiplied by packed strips matches float64", async () => {
    const sizes = { index: 9 * 64, strips: 9 * 32, piece: 64, out: 9 * 64 };
    const { machine, index, strips, piece, out } = await start(sizes);
    const random = new Random(1);
    const vectors = range(9).map(() => range(64).map(() => 2 * random.fraction() - 1));
    machine.floats(index, 9 * 64).set(vectors.flat());
    const rows = { 0: [3, 8, 2, 0], 4: [1], 7: [6] };
    let at = piece;
    for (const [row, columns] of Object.entries(rows)) {
      machine.words(at, 2).set([row, columns.length]);
      for (const column of columns) {
        machine.words((at += 8), 1)[0] = column;
        machine.floats(at + 4, 1)[0] = column + 0.5;
      }
      at += 8;
    }
    machine.kernels.packStrips(index, 9, 256, strips, 9 * 64);
    for (const strip of [0, 1]) {
      machine.kernels.accumulateStrip(piece, at - piece, 0.5, strips + strip * 9 * 64, out + strip * 128, 256);
    }
    for (const row of range(9)) {
      const columns = rows[row] ?? [];
      const weights = columns.map((column) => 0.5 * (column + 0.5));
      const bound = weights.reduce((sum, weight) => sum + weight / 256, 0);
      machine.floats(out + 256 * row, 64).forEach((value, k) => {
        expect(
          Math.abs(
            value -
              dot(
                weights,
                columns.map((column) => vectors[column][k]),
              ),
          ),
        ).toBeLessThanOrEqual(bound);
      });
    }
  });

  test.each([1, 3, 50, 67])("a sparse index vector of %i has up to 16 equal entries, and length 1", async (dim) => {
    const { machine, key, out } = await start({ key: 2, out: 96 });
    machine.kernels.indexVector(key, dim, 16, out);
    const sizes = [...machine.floats(out, 96)].filter(Boolean).map(Math.abs);
    expect(sizes).toEqual(Array(Math.min(dim, 16)).fill(expect.closeTo(1 / Math.sqrt(Math.min(dim, 16)), 6)));
    expect(machine.floats(out + 4 * dim, 96 - dim).some(Boolean)).toBe(false);
  });

  test("a Gaussian index vector has the moments of a normal distribution", async () => {
    const dim = 40_001;
    const { machine, key, out } = await start({ key: 2, out: dim + 1 });
    machine.kernels.indexVector(key, dim, 0, out);
    const moment = (power) => machine.floats(out, dim).reduce((sum, x) => sum + (x * Math.sqrt(dim)) ** power, 0) / dim;
    expect([moment(1), moment(2), moment(4) / 3]).toEqual([0, 1, 1].map((value) => expect.closeTo(value, 1)));
    expect(machine.floats(out + 4 * dim, 1)[0]).toBe(0);
  });

  test.each([5, 32, 100])("whitening %i rows makes their axes orthonormal, up to their rank", async (count) => {
    const width = 32;
    const { machine, gram, matrix, lengths } = await start({ gram: 1024, matrix: 1024, lengths: 64 });
    const random = new Random(count);
    const columns = range(width).map((i) => range(count).map((row) => random.fraction() + (row === i ? 9 : 0)));
    machine.floats(gram, 1024).set(columns.flatMap((a) => columns.map((b) => dot(a, b))));
    const values = [];
    planWhitening(machine, { width, sums: [gram], matrix, lengths }, width, (value) => (values.push(value), 1));
    const whitening = machine.floats(matrix, 1024);
    const axes = range(width).map((j) =>
      range(count).map((row) => columns.reduce((sum, column, i) => sum + column[row] * whitening[i * width + j], 0)),
    );
    const rank = Math.min(count, width);
    axes.forEach((a, i) => axes.forEach((b, j) => expect(dot(a, b)).toBeCloseTo(+(i === j && i < rank), 3)));
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(dot(values, values) / dot(columns.flat(), columns.flat())).toBeCloseTo(1, 4);
  });
});
