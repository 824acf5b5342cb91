// The forward and backward pass of one batch of the `fast` recipe.
import type { Random } from "../core/random.js";
import { directionOf, Side } from "../graph/queries.js";
import { padded, scratchBytes } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Settings } from "../models/settings.js";
import { parametersAt, type Resident } from "../models/weights.js";
import { boostAnswers, boostCandidates } from "./boosts.js";
import { mostBatchRows } from "./sampler.js";

const SIDES = [Side.tail, Side.head];

/** One thread's working space. Pairs have an entry for each side. */
export function planBatchScratch(layout: Layout, { rowBytes, parameterBytes }: Resident, settings: Settings) {
  const rows = mostBatchRows(settings);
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

/** Consecutive facts of one relation. Where candidates move, a batch is a single run. */
export interface RelationRun {
  relation: number;
  first: number;
  count: number;
}

export interface Batch {
  runs: readonly RelationRun[];
  /** The rows are `size` heads, `drawn` other entities, and `size` tails. */
  size: number;
  drawn: number;
  /** The rows' ids. Those that pad them to eight are valid too. */
  ids: number;
  /** Get a gradient for each row, and for each side of each run. */
  gradients: number;
  parameterGradients: number;
}

/** A side's first anchor among the rows. One side's anchors are the other's answers. */
const firstAnchor = ({ size, drawn }: Batch, side: number): number => (side === Side.tail ? 0 : size + drawn);

/** Scores one side's queries against its candidates, and adds the loss's gradients to both. Returns the loss. */
function compare(
  machine: Machine,
  resident: Resident,
  { sharpness, samples }: Settings,
  scratch: BatchScratch,
  batch: Batch,
  side: number,
  key: number,
): number {
  const { kernels } = machine;
  const { comparator, movesCandidates, rowBytes } = resident;
  const { scores, answerScores, ownScores, picks } = scratch;
  const { size, drawn, ids } = batch;
  const firstRival = side === Side.tail ? size : 0;
  const anchors = firstAnchor(batch, side) * rowBytes;
  const answers = firstAnchor(batch, 1 - side) * rowBytes;
  const rivals = firstRival * rowBytes;
  const queries = scratch.moved[side] + anchors;
  const queryGradients = scratch.movedGradients[side] + anchors;
  const candidates = movesCandidates ? scratch.moved[1 - side] : scratch.rows;
  const candidateGradients = movesCandidates ? scratch.movedGradients[1 - side] : batch.gradients;

  kernels.scoreBlock(comparator, queries, size, candidates + rivals, size + drawn, rowBytes, scores, scratch.rounding);
  kernels.scorePairs(comparator, queries, rowBytes, candidates + answers, size, rowBytes, answerScores);
  kernels.scorePairs(comparator, queries, rowBytes, candidates + anchors, size, rowBytes, ownScores);
  if (resident.boosts) {
    boostCandidates(machine, resident, ids + 4 * firstRival, size + drawn, scratch.weights[side]);
    boostAnswers(machine, resident, ids + 4 * firstAnchor(batch, 1 - side), size, answerScores, sharpness);
  }
  const loss = kernels.softmaxLoss(
    scores,
    size,
    size + drawn,
    scratch.weights[side],
    ids + 4 * firstRival,
    ids + 4 * firstAnchor(batch, 1 - side),
    ids + 4 * firstAnchor(batch, side),
    answerScores,
    ownScores,
    sharpness,
    samples,
    key,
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
  return loss;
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
  const { operator, movesCandidates, rowBytes, parameterBytes } = resident;
  const { rows, moved, movedGradients } = scratch;
  const { runs, size, gradients, parameterGradients } = batch;
  const { dropout, penalty } = settings;
  const rowCount = padded(2 * size + batch.drawn);
  const rounding = movesCandidates ? scratch.rounding : 0;
  // A run's parameters move every row where candidates move, and otherwise its own anchors.
  const movedAt = (side: number, first: number) =>
    movesCandidates ? 0 : (firstAnchor(batch, side) + first) * rowBytes;
  const movedCount = (count: number) => (movesCandidates ? rowCount : count);

  kernels.gatherRows(resident.entities, batch.ids, rowCount, rowBytes, rows);
  const dropKey = random.word();
  if (dropout) kernels.dropOut(rows, rowCount * rowBytes, dropout, dropKey);
  kernels.clear(gradients, rowCount * rowBytes);
  kernels.clear(parameterGradients, 2 * runs.length * parameterBytes);
  for (const side of SIDES) {
    for (const { relation, first, count } of runs) {
      const at = movedAt(side, first);
      kernels.applyOperator(
        operator,
        parametersAt(resident, directionOf(relation, side)),
        rows + at,
        movedCount(count),
        rowBytes,
        moved[side] + at,
        rounding,
      );
    }
    kernels.clear(movedGradients[side] + movedAt(side, 0), movedCount(size) * rowBytes);
  }

  let loss = 0;
  for (const side of SIDES) loss += compare(machine, resident, settings, scratch, batch, side, random.word());

  for (const side of SIDES) {
    runs.forEach(({ relation, first, count }, run) => {
      const at = movedAt(side, first);
      const parameters = parametersAt(resident, directionOf(relation, side));
      const gradient = parameterGradients + (2 * run + side) * parameterBytes;
      kernels.pullBackOperator(
        operator,
        parameters,
        movedGradients[side] + at,
        movedCount(count),
        rowBytes,
        gradients + at,
        rounding,
      );
      kernels.addOperatorGradient(
        operator,
        rows + at,
        movedGradients[side] + at,
        movedCount(count),
        rowBytes,
        gradient,
        rounding,
      );
      if (penalty) kernels.addCubicPenalty(parameters, 1, parameterBytes, count * penalty, gradient);
    });
    // Each query pays for its direction and its two entities, and each entity is in both of a fact's queries.
    const anchors = firstAnchor(batch, side) * rowBytes;
    if (penalty) kernels.addCubicPenalty(rows + anchors, size, rowBytes, 2 * penalty, gradients + anchors);
  }
  if (dropout) kernels.dropOut(gradients, rowCount * rowBytes, dropout, dropKey);
  return loss;
}
