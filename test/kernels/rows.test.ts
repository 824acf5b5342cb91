import { expect } from "vitest";
import { Constraint, EMPTY_SLOT } from "../../src/kernels/abi/training.js";
import { CONSTRAINTS, cubes, dot, finiteDifferences, OPERATORS, plus, transposed } from "../reference/graph-models.js";
import { expectNear, kernelTest, times } from "../reference/workbench.js";

const writable = { writable: true };

kernelTest("rows are gathered, added, scaled and cleared", (bench) => {
  const { kernels, rowBytes } = bench;
  const [table, others, ids] = [bench.vectors(5), bench.vectors(3), [4, 0, 4]];
  const out = bench.space(3 * bench.width);
  kernels.gatherRows(bench.rows(table), bench.words(ids), 3, rowBytes, out);
  expect(bench.readRows(out, 3)).toEqual(ids.map((id) => table[id]));
  kernels.addScaled(bench.rows(others), -0.3, out, 3 * rowBytes);
  kernels.scaleValues(out, 3 * rowBytes, 1.5);
  const expected = ids.map((id, row) => plus(table[id], others[row], -0.3).map((value) => 1.5 * value));
  expectNear(bench.readRows(out, 3), expected, 1e-6);
  kernels.clear(out, 2 * rowBytes);
  expectNear(bench.readRows(out, 3), [times(2 * bench.dim, () => 0), expected[2]], 1e-6);
});

kernelTest("allFinite finds a NaN or an infinity anywhere, and passes the largest floats", (bench) => {
  const at = bench.floats(bench.vector(bench.width, 3.4e38), writable);
  const values = bench.machine.floats(at, bench.width);
  expect(bench.kernels.allFinite(at, bench.rowBytes)).toBe(1);
  const verdicts = Array.from(values, (value, place) => {
    values[place] = [NaN, Infinity, -Infinity][place % 3];
    const verdict = bench.kernels.allFinite(at, bench.rowBytes);
    values[place] = value;
    return verdict;
  });
  expect(verdicts).not.toContain(1);
});

kernelTest("transpose", (bench) => {
  const rows = times(12, () => bench.vector(bench.width));
  const out = bench.space(12 * bench.width);
  bench.kernels.transpose(bench.floats(rows.flat()), 12, bench.rowBytes, out);
  expect(bench.readFloats(out, 12 * bench.width)).toEqual(transposed(rows).flat());
});

kernelTest("multiply gives a row the same product, however many rows go with it", (bench) => {
  const a = [...bench.vectors(8), times(bench.dim, () => 0)];
  const b = times(bench.width, () => bench.vector(24));
  const [rows, matrix] = [bench.rows(a), bench.floats(b.flat())];
  const products = [9, 1, 2, 3, 4, 5, 6, 7].map((count) => {
    const out = bench.space(24 * count);
    bench.kernels.multiply(rows, count, bench.rowBytes, matrix, 4 * 24, out);
    return bench.readFloats(out, 24 * count);
  });
  expectNear(
    products[0],
    a.map((row) => OPERATORS.matrix(row, b)),
    1e-5,
  );
  for (const product of products) expectNear(product, products[0].slice(0, product.length), 0);
});

for (const [name, constraint] of Object.entries(Constraint)) {
  kernelTest(
    `the constraint ${name} holds, and leaves zeros alone`,
    (bench) => {
      const rows = [...bench.vectors(1, 1e-6), ...bench.vectors(2, 1e6), times(bench.dim, () => 0)];
      const at = bench.rows(rows, writable);
      bench.kernels.constrainRows(constraint, at, 4, bench.rowBytes);
      expectNear(bench.readRows(at, 4), rows.map(CONSTRAINTS[name]), 1e-6);
      bench.kernels.normalizeRows(at, 4, bench.rowBytes);
      expectNear(bench.readRows(at, 4), rows.map(CONSTRAINTS[name]).map(CONSTRAINTS.unitLength), 1e-6);
    },
    { isComplex: name === "unitCircle" },
  );
}

kernelTest(
  "addCubicPenalty adds the gradient of N3",
  (bench) => {
    const [rows, before] = [bench.vectors(2), bench.vectors(2)];
    const gradients = bench.rows(before, writable);
    bench.kernels.addCubicPenalty(bench.rows(rows), 2, bench.rowBytes, 0.25, gradients);
    const expected = rows.map((row, at) =>
      plus(
        before[at],
        finiteDifferences(() => cubes(row), row),
        0.25,
      ),
    );
    expectNear(bench.readRows(gradients, 2), expected, 1e-6);
  },
  { isComplex: true },
);

kernelTest("dropOut drops its share, independently, and by its key alone", (bench) => {
  const count = Math.ceil(4000 / bench.dim);
  const rows = bench.vectors(count);
  const keptBy = (key, source) => {
    const at = bench.rows(source, writable);
    bench.kernels.dropOut(at, count * bench.rowBytes, 0.25, key);
    const values = bench.readRows(at, count).flat();
    expectNear(
      values,
      source.flat().map((value, place) => values[place] && value / 0.75),
      1e-6,
    );
    return values.map((value) => Number(value !== 0));
  };
  const kept = keptBy(0x9badcafe, rows);
  const both = (others) => dot(others, kept) / others.length;
  expect(keptBy(0x9badcafe, bench.vectors(count))).toEqual(kept);
  expectNear(both(kept), 0.75, 0.03);
  for (const others of [keptBy(0x1234567, rows), kept.slice(1), kept.slice(4)])
    expectNear(both(others), 0.75 ** 2, 0.04);
});

kernelTest("adagradStep sums each row's gradients and steps once, on any number of threads", (bench) => {
  const { kernels, rowBytes } = bench;
  const ids = [5, 0, EMPTY_SLOT, 5, 2, 6, 5, 0, 3, 4];
  const [table, gradients] = [bench.vectors(7), bench.vectors(ids.length)];
  gradients[8].fill(0);
  // Row 1 has no gradient, row 3's is zero, and row 4 is frozen.
  const before = [0, 1, 2, 0, Infinity, 0.5, 0.25];
  const sums = table.map((row, id) =>
    gradients
      .filter((_, slot) => ids[slot] === id)
      .reduce(
        (a, b) => plus(a, b),
        row.map(() => 0),
      ),
  );
  const after = sums.map((sum, id) => before[id] + dot(sum, sum) / bench.width);
  const expected = table.map((row, id) =>
    [1, 3, 4].includes(id) ? row : CONSTRAINTS.unitLength(plus(row, sums[id], -0.125 / Math.sqrt(after[id]))),
  );
  const [alone, together] = [1, 3].map((threads) => {
    const [rows, slots] = [table, gradients].map((values) => bench.rows(values, writable));
    const accumulators = bench.floats(before, writable);
    const firsts = bench.words(times(7, () => 0));
    for (let thread = 0; thread < threads; thread++) {
      const shares = [thread, threads, 1, firsts, bench.space(ids.length)];
      kernels.adagradStep(
        rows,
        accumulators,
        rowBytes,
        Constraint.unitLength,
        0.125,
        bench.words(ids),
        slots,
        ids.length,
        ...shares,
      );
    }
    return [bench.readRows(rows, 7), bench.readFloats(accumulators, 7)];
  });
  expectNear(alone, [expected, after], 1e-6);
  expect(together).toEqual(alone);
});
