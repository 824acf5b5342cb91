import { scratchBytes } from "../../src/kernels/abi/blocks.js";
import { Operator } from "../../src/kernels/abi/training.js";
import { dot, finiteDifferences, OPERATORS, plus, sum, transposed } from "../reference/graph-models.js";
import { expectNear, kernelTest, times } from "../reference/workbench.js";

/** The gradients of Σ weights · moved rows, for the rows and for the parameters. */
function gradientsOf(name, rows, parameters, weights) {
  // A matrix has too many values to try each. The tests of whole losses try them, in few dimensions.
  if (name === "matrix") {
    const [byRow, byParameter] = [
      [weights, transposed(parameters)],
      [transposed(rows), weights],
    ];
    return [byRow, byParameter].map(([left, right]) => left.map((row) => OPERATORS.matrix(row, right)));
  }
  const loss = () => sum(rows.map((row, at) => dot(OPERATORS[name](row, parameters), weights[at])));
  return finiteDifferences(loss, [rows, parameters], 1e-3);
}

for (const [name, operator] of Object.entries(Operator)) {
  const isMatrix = name === "matrix";
  for (const [precision, count, tolerance] of [
    ["exact", 5, 1e-5],
    ["rounded", 16, isMatrix ? 3e-3 : 1e-5],
  ]) {
    kernelTest(
      `the ${name} operator, ${precision}, forward and backward`,
      (bench) => {
        const { kernels, rowBytes } = bench;
        const [rows, weights, rowsBefore] = times(3, () => bench.vectors(count));
        const [parameters, parametersBefore] = times(2, () => bench.vectors(isMatrix ? bench.dim : 1));
        const square = bench.square(parameters, isMatrix);
        const scratch = () => precision === "rounded" && bench.space(scratchBytes(count + square.length, rowBytes) / 4);
        const [rowsAt, weightsAt, parametersAt] = [rows, weights, square].map((values) => bench.rows(values));

        const out = bench.space(count * bench.width);
        kernels.applyOperator(operator, parametersAt, rowsAt, count, rowBytes, out, scratch());
        expectNear(
          bench.readRows(out, count),
          rows.map((row) => OPERATORS[name](row, parameters)),
          tolerance,
        );

        const [byRow, byParameter] = gradientsOf(name, rows, parameters, weights);
        const gradients = bench.rows(rowsBefore, { writable: true });
        kernels.pullBackOperator(operator, parametersAt, weightsAt, count, rowBytes, gradients, scratch());
        expectNear(
          bench.readRows(gradients, count),
          byRow.map((row, at) => plus(row, rowsBefore[at])),
          tolerance,
        );

        const gradient = bench.rows(bench.square(parametersBefore, isMatrix), { writable: true });
        kernels.addOperatorGradient(operator, rowsAt, weightsAt, count, rowBytes, gradient, scratch());
        const expected = byParameter.map((row, at) => plus(row, parametersBefore[at]));
        expectNear(bench.readRows(gradient, square.length), bench.square(expected, isMatrix), tolerance);
      },
      { isComplex: name === "complex" },
    );
  }
}

kernelTest(
  "rounded products do not overflow where every value is the largest",
  (bench) => {
    const { kernels, rowBytes, dim } = bench;
    const filled = (count, value) => times(count, () => times(dim, () => value));
    const scratch = bench.space(scratchBytes(512 + dim, rowBytes) / 4);
    const [rows, out] = [bench.rows(filled(512, -3)), bench.space(512 * dim)];
    kernels.applyOperator(Operator.matrix, bench.rows(filled(dim, 2)), rows, 512, rowBytes, out, scratch);
    expectNear(bench.readRows(out, 512), filled(512, -6 * dim), 0.006 * dim);
    const gradient = bench.rows(filled(dim, 0), { writable: true });
    kernels.addOperatorGradient(Operator.matrix, rows, rows, 512, rowBytes, gradient, scratch);
    expectNear(bench.readRows(gradient, dim), filled(dim, 9 * 512), 0.009 * 512);
  },
  { dims: [8, 64] },
);
