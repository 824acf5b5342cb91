// Rules out most entities as answers of Structured Embeddings without multiplying them by the whole matrix.
//
// A score is −‖x‖₁, where x = q − e·M. Adding some of x's coordinates together, with any signs, can only shorten it. So
// for a narrow P with one ±1 in each row, −‖q·P − e·(M·P)‖₁ is a ceiling on the score, at a fraction of the cost. It is
// tight where the signs are x's own, and a sample shows for which coordinates those are the same for most entities.
import { indices } from "../core/arrays.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import { BLOCK, type TriplePlan, type TripleScorer } from "./triple-scorer.js";
import { entityAt, parametersAt, type Resident } from "./weights.js";

/** P has a column for this many coordinates. On trained models, that leaves a few entities in a hundred. */
const FOLDED = 4;
const SAMPLE = 64;
/** Below these, the full product is as quick. */
const LEAST_DIM = 17;
const LEAST_ENTITIES = 2048;

/** Undefined where ceilings would not pay. */
export function planCeilings(layout: Layout, { movesCandidates, dim, entityCount, rowBytes }: Resident) {
  if (!movesCandidates || dim < LEAST_DIM || entityCount < LEAST_ENTITIES) return undefined;
  const width = padded(dim / FOLDED);
  const [fold, matrix] = [0, 1].map(() => layout.bytes(width * rowBytes));
  return { width, fold, matrix, query: layout.words(width) };
}

type Plan = TriplePlan & { scores: number; ceilings: NonNullable<ReturnType<typeof planCeilings>> };

/** The coordinates that would lose most keep a column each, and all others share the last. */
function chooseFold(scorer: TripleScorer, { resident, queries, candidates, ceilings }: Plan, direction: number): void {
  const { machine } = scorer;
  const { width } = ceilings;
  const stride = resident.rowBytes / 4;
  const sample = indices(SAMPLE).map((at) => (at * resident.entityCount) / SAMPLE);
  scorer.fetch(sample, direction, candidates);
  const [query, moved] = [machine.floats(queries, stride), machine.floats(candidates, SAMPLE * stride)];
  const [sums, losses] = [new Float64Array(stride), new Float64Array(stride)];
  for (let column = 0; column < stride; column++) {
    for (let at = column; at < moved.length; at += stride) {
      sums[column] += query[column] - moved[at];
      losses[column] += Math.abs(query[column] - moved[at]);
    }
    losses[column] -= Math.abs(sums[column]);
  }
  const fold = machine.floats(ceilings.fold, stride * width).fill(0);
  indices(stride)
    .sort((a, b) => losses[b] - losses[a])
    .forEach((row, rank) => (fold[row * width + Math.min(rank, width - 1)] = sums[row] < 0 ? -1 : 1));
}

/**
 * Fills `plan.scores` with every entity's ceiling against the query in `plan.queries`, where `direction` moves the
 * entities, whose `largest` magnitude is given. Returns the most by which rounding can put a score above its ceiling.
 */
export function writeCeilings(scorer: TripleScorer, plan: Plan, direction: number, largest: number): number {
  const { kernels } = scorer.machine;
  const { resident, queries, candidates, scores } = plan;
  const { comparator, entityCount, rowBytes, parameterBytes } = resident;
  const { width, fold, matrix, query } = plan.ceilings;
  const stride = rowBytes / 4;
  const parameters = parametersAt(resident, direction);
  chooseFold(scorer, plan, direction);
  kernels.multiply(queries, 1, rowBytes, fold, 4 * width, query);
  kernels.multiply(parameters, stride, rowBytes, fold, 4 * width, matrix);
  for (let id = 0; id < entityCount; id += BLOCK) {
    const count = Math.min(BLOCK, entityCount - id);
    kernels.multiply(entityAt(resident, id), count, rowBytes, matrix, 4 * width, candidates);
    kernels.scorePairs(comparator, query, 0, candidates, count, 4 * width, scores + 4 * id);
  }
  // A score passes through two sums of `stride` terms, and a ceiling through three. The last term covers underflow.
  const reach = kernels.l1Norm(queries, rowBytes) + largest * kernels.l1Norm(parameters, parameterBytes);
  return 6 * stride * 2 ** -24 * reach + 1e-30;
}
