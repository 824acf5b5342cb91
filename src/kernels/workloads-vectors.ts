// The workloads of density estimation, accumulation, refinement and queries on vectors.
import { Comparator } from "./abi/blocks.js";
import { LINE_BYTES, STRIP } from "./abi/indexing.js";
import { clearHeaps } from "./heaps.js";
import { type Case, TOKENS_A_ROW, TOP, WINDOW, type Workbench } from "./workbench.js";

function densityCases({ machine, at, dim, queries, rows }: Workbench): Case[] {
  const { a, b, ids, sortedIds, answerScores: out, scratch } = at;
  const k = machine.kernels;
  const rowBytes = 4 * dim;
  const answers = Math.min(rows, 5);
  const eachOf = (action: (x: number) => number) => () =>
    machine.floats(at.weights, rows).reduce((sum, x) => sum + action(x), 0);
  return [
    ["exp", rows, eachOf(k.exp)],
    ["log", rows, eachOf(k.log)],
    ["squaredDistances", rows * dim, () => k.squaredDistances(a, b, rows, rowBytes, out)],
    ["halfSquares", rows * dim, () => k.halfSquares(a, rows, rowBytes, out)],
    [
      "logDensities",
      rows * (answers + 1) * dim,
      () => k.logDensities(sortedIds, rows, a, ids, answers, b, 0, b, sortedIds, ids, rowBytes, 0.5, scratch, out),
    ],
    [
      "markNear",
      queries * rows,
      () => k.markNear(at.products, queries, rows, at.answerScores, at.ownScores, 0.001, at.owners, 0),
    ],
  ];
}

function indexingCases(bench: Workbench): Case[] {
  const { machine, at, dim, wide, rows } = bench;
  const { a, out, piece, newPiece, scratch } = at;
  const k = machine.kernels;
  const tokens = TOKENS_A_ROW * rows;
  const pieceBytes = () => machine.words(at.results, 1)[0];
  /** About how many the piece has. */
  const entries = rows * Math.min(rows, WINDOW * TOKENS_A_ROW);
  const trimmed = (bytes: number) => (machine.bytes(newPiece + bytes, 16).fill(0), bytes);
  const indexVector = (nonzeros: number) => () => {
    machine.floats(out, dim).fill(0);
    k.indexVector(a, dim - 1, nonzeros, out);
  };
  const gram = Math.min(rows, dim);
  return [
    ["sortPositions", tokens, () => k.sortPositions(at.tokens, tokens, rows, at.counts, newPiece)],
    ["countWindows", 2 * WINDOW * tokens, () => trimmed(bench.countWindows(newPiece))],
    ["indexVector, sparse", dim, indexVector(4)],
    ["indexVector, Gaussian", dim, indexVector(0)],
    ["packStrips", rows * wide, () => k.packStrips(at.b, rows, 4 * wide, at.strips, rows * LINE_BYTES)],
    ["accumulateStrip", entries * STRIP, () => k.accumulateStrip(piece, pieceBytes(), 0.001, at.strips, out, 4 * wide)],
    [
      "orthogonalizeRows",
      (gram * gram * dim) / 2,
      () => {
        machine.floats(out, gram * dim).set(machine.floats(a, gram * dim));
        return k.orthogonalizeRows(out, gram, 4 * dim, scratch);
      },
    ],
  ];
}

function queryCases({ machine, at, dim, wide, queries, rows, panels }: Workbench): Case[] {
  const { a, b, out, products, heaps, scratch } = at;
  const k = machine.kernels;
  const scale = () => machine.floats(at.results + 4, 1)[0];
  return [
    ["padRows", rows * dim, () => k.padRows(a, rows, 4 * dim - 12, 4 * dim, out)],
    [
      "keepBestOffsets",
      queries * rows,
      () => {
        clearHeaps(machine, heaps, queries, TOP);
        k.keepBestOffsets(products, at.questions, queries, rows, 0, a, b, 4 * dim, 0, TOP, heaps, scratch);
      },
    ],
    [
      "sketchRows",
      panels * wide,
      () => {
        const result = k.sketchRows(a, panels, 4 * wide, out);
        machine.bytes(out + panels * wide, 8 * wide).fill(0);
        return result;
      },
    ],
    ...Object.entries(Comparator).map(([name, comparator]): Case => {
      const run = () => k.scoreSketch(comparator, a, at.sketch, rows, 4 * wide, scale(), out, scratch);
      return [`scoreSketch, ${name}`, rows * wide, run];
    }),
    ["listAtLeast", rows, () => k.listAtLeast(products, rows, 0, 7, at.counts)],
  ];
}

function refiningCases({ machine, at, dim, rows, panels }: Workbench): Case[] {
  const { a, b, out, gradients, matrices, matrixGradient, scratch } = at;
  const k = machine.kernels;
  const [rowBytes, values] = [4 * dim, rows * dim];
  const [count, channels, taps] = [Math.ceil(rows / 3), 3, 5];
  const products = count * channels * taps * dim;
  return [
    ["rectify", values, () => k.rectify(out, rows, rowBytes, a)],
    ["pullBackRectify", values, () => k.pullBackRectify(a, rows, rowBytes, gradients, matrixGradient)],
    ["convolve", products, () => k.convolve(a, count, rowBytes, matrices, channels, taps, out, scratch)],
    [
      "pullBackConvolve",
      products,
      () => k.pullBackConvolve(a, count, rowBytes, matrixGradient, channels, taps, b, scratch),
    ],
    ["cosineLoss", panels * dim, () => k.cosineLoss(a, panels / 2, rowBytes, at.ownScores, gradients)],
    [
      "adamStep",
      values,
      () => {
        // A step clears its gradients, and without new ones the moments would decay into slow subnormal numbers.
        machine.floats(gradients, values).set(machine.floats(b, values));
        k.adamStep(out, gradients, at.moments, 4 * values, 0.01, 3);
      },
    ],
  ];
}

export const vectorCases = (bench: Workbench): Case[] => [
  ...densityCases(bench),
  ...indexingCases(bench),
  ...refiningCases(bench),
  ...queryCases(bench),
];
