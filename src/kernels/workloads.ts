// A typical call of every graph kernel, on random data. Timing and comparing builds both run these.
import type { RunOptions } from "../core/options.js";
import { Random } from "../core/random.js";
import { Comparator, scratchBytes } from "./abi/blocks.js";
import { Constraint, Operator } from "./abi/training.js";
import { clearHeaps } from "./heaps.js";
import { Layout } from "./layout.js";
import { Machine } from "./machine.js";

export interface Workload {
  name: string;
  /** The values that one call handles: multiply-adds for a product, differences for a distance. */
  elements: number;
  run(): void;
}

export interface Workbench {
  workloads: Workload[];
  /** Puts back the data that the workloads start from. */
  reset(): void;
  /** All that they read and write, less scratch space. */
  data: Uint8Array;
}

const QUERIES = 128;
const ROWS = 256;
const SAMPLES = 8;
const TOP = 10;

/** `dim` is a multiple of eight. */
export async function setUpWorkloads(options: RunOptions, dim: number): Promise<Workbench> {
  const rowBytes = 4 * dim;
  const blockBytes = ROWS * rowBytes;
  const layout = new Layout("The benchmark", "Use a smaller --dim.");
  const [a, b, out, gradients] = [0, 1, 2, 3].map(() => layout.bytes(blockBytes));
  const [matrices, matrixGradient] = [0, 1].map(() => layout.bytes(2 * dim * rowBytes));
  const [scores, spent] = [0, 1].map(() => layout.words(QUERIES * ROWS));
  const [weights, targets, answerScores, ownScores, accumulators] = [0, 1, 2, 3, 4].map(() => layout.words(ROWS));
  const integers = layout.words(0);
  const [ids, sortedIds, firsts, counts, ranges] = [0, 1, 2, 3, 4].map(() => layout.words(ROWS));
  const examples = layout.words(4 * ROWS);
  const picks = layout.words(2 * QUERIES * SAMPLES);
  const heaps = layout.words(2 * QUERIES * TOP);
  const scratch = layout.bytes(scratchBytes(2 * ROWS + dim, rowBytes));
  const machine = await Machine.start(layout, options);
  const k = machine.kernels;

  function reset(): void {
    const random = new Random(dim);
    const fill = (array: Float32Array | Uint32Array, value: (at: number) => number) =>
      array.forEach((_, at) => (array[at] = value(at)));
    machine.bytes(a, scratch - a).fill(0);
    fill(machine.floats(a, (integers - a) / 4), () => (2 * random.fraction() - 1) * Math.sqrt(3 / dim));
    fill(machine.floats(weights, ROWS), () => 1 + random.fraction());
    machine.floats(accumulators, ROWS).fill(1);
    fill(machine.words(ids, ROWS), () => random.below(ROWS));
    fill(machine.words(sortedIds, ROWS), (at) => at);
    fill(machine.words(ranges, ROWS), (at) => (at >> 1) + 8 * (at & 1));
    fill(machine.words(examples, 4 * ROWS), (at) => random.below(at % 4 === 3 ? 2 : ROWS));
    fill(machine.floats(picks, 2 * QUERIES * SAMPLES), () => random.fraction() / SAMPLES);
    for (let pick = 0; pick < QUERIES * SAMPLES; pick++) machine.words(picks + 8 * pick, 1)[0] = random.below(ROWS);
  }

  const values = ROWS * dim;
  const pairs = QUERIES * ROWS;
  const list: [string, number, () => unknown][] = [
    ["gatherRows", values, () => k.gatherRows(a, ids, ROWS, rowBytes, out)],
    ["clear", values, () => k.clear(out, blockBytes)],
    ["addScaled", values, () => k.addScaled(a, 0.001, out, blockBytes)],
    ["scaleValues", values, () => k.scaleValues(out, blockBytes, -1)],
    ["normalizeRows", values, () => k.normalizeRows(out, ROWS, rowBytes)],
    ["constrainRows, unit circle", values, () => k.constrainRows(Constraint.unitCircle, out, ROWS, rowBytes)],
    ["allFinite", values, () => (machine.words(counts, 1)[0] = k.allFinite(a, blockBytes))],
    ["transpose", values, () => k.transpose(a, ROWS, rowBytes, out)],
    ["multiply", values * dim, () => k.multiply(a, ROWS, rowBytes, matrices, rowBytes, out)],
  ];
  for (const [name, operator] of Object.entries(Operator)) {
    const elements = operator === Operator.matrix ? values * dim : values;
    list.push(
      [`applyOperator, ${name}`, elements, () => k.applyOperator(operator, matrices, a, ROWS, rowBytes, out, scratch)],
      [
        `pullBackOperator, ${name}`,
        elements,
        () => k.pullBackOperator(operator, matrices, b, ROWS, rowBytes, gradients, scratch),
      ],
      [
        `addOperatorGradient, ${name}`,
        elements,
        () => k.addOperatorGradient(operator, a, b, ROWS, rowBytes, matrixGradient, scratch),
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
          ROWS,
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
          1e-6,
          scratch,
        ),
    ],
    ["dropOut", values, () => k.dropOut(out, blockBytes, 1e-4, 1)],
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
      () => k.countBetter(scores, QUERIES, ROWS, 0.001, Comparator.l1, a, b, rowBytes, targets, counts),
    ],
    [
      "keepBest",
      pairs,
      () => {
        clearHeaps(machine, heaps, QUERIES, TOP);
        k.keepBest(scores, QUERIES, ROWS, 0, Comparator.l1, a, b, rowBytes, 0, TOP, heaps);
      },
    ],
  );
  return {
    workloads: list.map(([name, elements, run]) => ({ name, elements, run })),
    reset,
    data: machine.bytes(a, scratch - a),
  };
}
