// A typical call of every kernel, on random data. Timing and comparing builds both run these.
import type { RunOptions } from "../core/options.js";
import { Comparator } from "./abi/blocks.js";
import { Constraint, Operator } from "./abi/training.js";
import { clearHeaps } from "./heaps.js";
import { type Case, type Counts, SAMPLES, TOP, Workbench } from "./workbench.js";
import { vectorCases } from "./workloads-vectors.js";

export interface Workload {
  /** The kernel's name, and after a comma its variant. */
  name: string;
  /** The values that one call handles: multiply-adds for a product, differences for a distance. */
  elements: number;
  run(): unknown;
  /** A region in which the kernel may leave anything. */
  spoils?: number;
}

const TYPICAL: Counts = { queries: 128, rows: 256 };

/** `dim` is a multiple of eight. */
export async function setUpWorkloads(options: RunOptions, dim: number, counts = TYPICAL) {
  const bench = await Workbench.start(options, dim, counts);
  const cases = [...graphCases(bench), ...vectorCases(bench)];
  const workloads = cases.map(([name, elements, run, spoils]): Workload => ({ name, elements, run, spoils }));
  return { bench, workloads };
}

function graphCases({ machine, at, dim, queries: QUERIES, rows: ROWS, panels: PANELS }: Workbench): Case[] {
  const { a, b, out, gradients, flawed, matrices, matrixGradient, scores, spent, weights, targets } = at;
  const { answerScores, ownScores, accumulators, ids, sortedIds, firsts, counts, ranges, examples } = at;
  const { picks, heaps, scratch } = at;
  const k = machine.kernels;
  const tolerance = machine.floats(at.results + 8, 1);
  const rowBytes = 4 * dim;
  const blockBytes = ROWS * rowBytes;
  const values = ROWS * dim;
  const pairs = QUERIES * ROWS;
  const list: Case[] = [
    ["gatherRows", values, () => k.gatherRows(a, ids, ROWS, rowBytes, out)],
    ["clear", values, () => k.clear(out, blockBytes)],
    ["addScaled", values, () => k.addScaled(a, 0.001, out, blockBytes)],
    ["scaleValues", values, () => k.scaleValues(out, blockBytes, -1)],
    ["normalizeRows", values, () => k.normalizeRows(out, ROWS, rowBytes)],
    ["constrainRows, unit circle", values, () => k.constrainRows(Constraint.unitCircle, out, ROWS, rowBytes)],
    ["allFinite", values, () => k.allFinite(a, blockBytes)],
    ["allFinite, with a NaN", values, () => k.allFinite(flawed, blockBytes)],
    ["largestMagnitude", values, () => k.largestMagnitude(a, blockBytes)],
    ["l1Norm", values, () => k.l1Norm(a, blockBytes)],
    ["transpose", values, () => k.transpose(a, PANELS, rowBytes, out)],
    ["multiply", values * dim, () => k.multiply(a, ROWS, rowBytes, matrices, rowBytes, out)],
  ];
  for (const [name, operator] of Object.entries(Operator)) {
    const elements = operator === Operator.matrix ? values * dim : values;
    list.push(
      [`applyOperator, ${name}, exact`, elements, () => k.applyOperator(operator, matrices, a, ROWS, rowBytes, out, 0)],
      [
        `applyOperator, ${name}`,
        elements,
        () => k.applyOperator(operator, matrices, a, PANELS, rowBytes, out, scratch),
      ],
      [
        `pullBackOperator, ${name}`,
        elements,
        () => k.pullBackOperator(operator, matrices, b, PANELS, rowBytes, gradients, scratch),
      ],
      [
        `addOperatorGradient, ${name}`,
        elements,
        () => k.addOperatorGradient(operator, a, b, PANELS, rowBytes, matrixGradient, scratch),
      ],
    );
  }
  for (const [name, comparator] of Object.entries(Comparator)) {
    list.push(
      [`scorePairs, ${name}`, values, () => k.scorePairs(comparator, a, rowBytes, b, ROWS, rowBytes, answerScores)],
      [
        `scoreBlock, ${name}`,
        pairs * dim,
        () => k.scoreBlock(comparator, a, QUERIES, b, ROWS, rowBytes, spent, scratch),
      ],
      [
        `pullBackPairs, ${name}`,
        values,
        () => k.pullBackPairs(comparator, a, b, ROWS, rowBytes, weights, out, gradients),
      ],
      [
        `pullBackPicks, ${name}`,
        QUERIES * SAMPLES * dim,
        () => k.pullBackPicks(comparator, a, QUERIES, b, rowBytes, picks, SAMPLES, out, gradients),
      ],
    );
  }
  list.push(
    [
      "softmaxLoss",
      pairs,
      () =>
        k.softmaxLoss(
          spent,
          QUERIES,
          PANELS,
          weights,
          ids,
          ids,
          sortedIds,
          answerScores,
          ownScores,
          0.01,
          SAMPLES,
          1,
          picks,
        ),
      spent,
    ],
    [
      "hingeSteps",
      3 * values * dim,
      () =>
        k.hingeSteps(
          Operator.matrix,
          Comparator.l1,
          true,
          out,
          rowBytes,
          Constraint.unitLength,
          matrices,
          dim * rowBytes,
          Constraint.none,
          examples,
          ROWS,
          1e-3,
          scratch,
        ),
    ],
    ["dropOut", values, () => k.dropOut(out, blockBytes, 0.01, 1)],
    ["addCubicPenalty", values, () => k.addCubicPenalty(a, ROWS, rowBytes, 0.001, gradients)],
    [
      "adagradStep",
      values,
      () =>
        k.adagradStep(
          out,
          accumulators,
          rowBytes,
          Constraint.unitLength,
          0.01,
          sortedIds,
          gradients,
          ROWS,
          0,
          1,
          0,
          firsts,
          scratch,
        ),
    ],
    ["maskListed", QUERIES * 8, () => k.maskListed(spent, QUERIES, ROWS, 0, sortedIds, ranges)],
    [
      "countBetter",
      pairs,
      () => k.countBetter(scores, QUERIES, ROWS, tolerance[0], Comparator.l1, a, b, rowBytes, targets, counts),
    ],
    [
      "keepBest",
      pairs,
      () => {
        clearHeaps(machine, heaps, QUERIES, TOP);
        k.keepBest(scores, QUERIES, ROWS, tolerance[0], Comparator.l1, a, b, rowBytes, 0, TOP, heaps);
      },
    ],
  );
  return list;
}
