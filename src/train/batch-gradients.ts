// The forward and backward pass of one batch of the `fast` recipe.
import type { Random } from "../core/random.js";
import { directionOf, Side } from "../graph/queries.js";
import { padded, scratchBytes } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Settings } from "../models/settings.js";
import { parametersAt, type Resident } from "../models/weights.js";
import { batchRows } from "./sampler.js";

const SIDES = [Side.tail, Side.head];

/** One thread's working space. Pairs have an entry for each side. */
export function planBatchScratch(layout: Layout, { rowBytes, parameterBytes }: Resident, settings: Settings) {
  const rows = batchRows(settings);
  return {
    rows: layout.bytes(rows * rowBytes),
    moved: SIDES.map(() => layout.bytes(rows * rowBytes)),
    movedGradients: SIDES.map(() => layout.bytes(rows * rowBytes)),
    weights: SIDES.map(() => layout.words(rows)),
    scores: layout.words(settings.batch * rows),
    answerScores: layout.words(settings.batch),
    ownScores: layout.words(settings.batch),
    picks: layout.words(2 * settings.batch * settings.samples),
    rounding: layout.bytes(scratchBytes(rows + parameterBytes / rowBytes, rowBytes)),
  };
}

export type BatchScratch = ReturnType<typeof planBatchScratch>;

export interface Batch {
  relation: number;
  /** The rows are `size` heads, `uniform` other entities, and `size` tails. */
  size: number;
  uniform: number;
  /** The rows' ids. Those that pad them to eight are valid too. */
  ids: number;
  /** Get a gradient for each row, and for each side's parameters. */
  gradients: number;
  parameterGradients: number;
}

/** Returns the batch's loss, summed over both queries of each fact. */
export function computeGradients(
  machine: Machine,
  resident: Resident,
  settings: Settings,
  scratch: BatchScratch,
  batch: Batch,
  random: Random,
): number {
  const { kernels } = machine;
  const { operator, comparator, movesCandidates, rowBytes, parameterBytes } = resident;
  const { rows, moved, movedGradients, scores, answerScores, ownScores, picks, rounding } = scratch;
  const { size, uniform, ids, gradients, parameterGradients } = batch;
  const { sharpness, samples, dropout, penalty } = settings;
  const rowCount = padded(2 * size + uniform);
  const clear = (at: number, bytes: number) => machine.bytes(at, bytes).fill(0);
  const parametersOf = (side: number) => parametersAt(resident, directionOf(batch.relation, side));
  // By side, the first row of its anchors and of its candidates. One side's answers are the other's anchors.
  const firstAnchor = [0, size + uniform];
  const firstCandidate = [size, 0];
  // What each side's parameters move: every row where candidates move, otherwise its own anchors.
  const firstMoved = (side: number) => (movesCandidates ? 0 : firstAnchor[side] * rowBytes);
  const movedCount = movesCandidates ? rowCount : size;

  kernels.gatherRows(resident.entities, ids, rowCount, rowBytes, rows);
  const dropKey = random.word();
  if (dropout) kernels.dropOut(rows, rowCount * rowBytes, dropout, dropKey);
  clear(gradients, rowCount * rowBytes);
  clear(parameterGradients, 2 * parameterBytes);
  for (const side of SIDES) {
    const at = firstMoved(side);
    kernels.applyOperator(operator, parametersOf(side), rows + at, movedCount, rowBytes, moved[side] + at, rounding);
    clear(movedGradients[side] + at, movedCount * rowBytes);
  }

  let loss = 0;
  for (const side of SIDES) {
    const anchors = firstAnchor[side] * rowBytes;
    const answers = firstAnchor[1 - side] * rowBytes;
    const rivals = firstCandidate[side] * rowBytes;
    const queries = moved[side] + anchors;
    const queryGradients = movedGradients[side] + anchors;
    const candidates = movesCandidates ? moved[1 - side] : rows;
    const candidateGradients = movesCandidates ? movedGradients[1 - side] : gradients;

    kernels.scoreBlock(comparator, queries, size, candidates + rivals, size + uniform, rowBytes, scores, rounding);
    kernels.scorePairs(comparator, queries, rowBytes, candidates + answers, size, rowBytes, answerScores);
    kernels.scorePairs(comparator, queries, rowBytes, candidates + anchors, size, rowBytes, ownScores);
    loss += kernels.softmaxLoss(
      scores,
      size,
      size + uniform,
      scratch.weights[side],
      ids + 4 * firstCandidate[side],
      ids + 4 * firstAnchor[1 - side],
      ids + 4 * firstAnchor[side],
      answerScores,
      ownScores,
      sharpness,
      samples,
      random.word(),
      picks,
    );
    kernels.pullBackPicks(
      comparator,
      queries,
      size,
      candidates + rivals,
      rowBytes,
      picks,
      samples,
      queryGradients,
      candidateGradients + rivals,
    );
    kernels.pullBackPairs(
      comparator,
      queries,
      candidates + answers,
      size,
      rowBytes,
      answerScores,
      queryGradients,
      candidateGradients + answers,
    );
    kernels.pullBackPairs(
      comparator,
      queries,
      candidates + anchors,
      size,
      rowBytes,
      ownScores,
      queryGradients,
      candidateGradients + anchors,
    );
  }

  for (const side of SIDES) {
    const at = firstMoved(side);
    const parameterGradient = parameterGradients + side * parameterBytes;
    kernels.pullBackOperator(
      operator,
      parametersOf(side),
      movedGradients[side] + at,
      movedCount,
      rowBytes,
      gradients + at,
      rounding,
    );
    kernels.addOperatorGradient(
      operator,
      rows + at,
      movedGradients[side] + at,
      movedCount,
      rowBytes,
      parameterGradient,
      rounding,
    );
    if (penalty) {
      // Each query pays for its two entities and its direction, and each entity is in both of a fact's queries.
      const anchors = firstAnchor[side] * rowBytes;
      kernels.addCubicPenalty(rows + anchors, size, rowBytes, 2 * penalty, gradients + anchors);
      kernels.addCubicPenalty(parametersOf(side), 1, parameterBytes, size * penalty, parameterGradient);
    }
  }
  if (dropout) kernels.dropOut(gradients, rowCount * rowBytes, dropout, dropKey);
  return loss;
}
