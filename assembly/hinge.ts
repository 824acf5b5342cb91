// The Structured Embeddings paper's training step: one fact, one negative, a margin of 1, plain SGD.
import { pullBack, score } from "./comparators/index";
import { constrainRows } from "./constraints";
import { addOperatorGradient, applyOperator, pullBackOperator } from "./operators/index";
import { addScaled, clear, copyRow, gatherRows } from "./rows";

/**
 * Takes one step for each example in turn, and returns their summed loss max(0, 1 − score(fact) + score(negative)).
 *
 * An example is four words: the entity that stays, the true answer, the false one, and the index of the parameters
 * that move the first. Where `movesCandidates`, the answers are moved by the other parameters of that relation.
 * `scratch` holds twelve rows.
 */
export function hingeSteps(
  operator: i32,
  comparator: i32,
  movesCandidates: bool,
  entities: usize,
  rowBytes: usize,
  entityConstraint: i32,
  parameters: usize,
  parameterBytes: usize,
  parameterConstraint: i32,
  examples: usize,
  count: usize,
  rate: f32,
  scratch: usize,
): f32 {
  // Four blocks of three rows: the anchor, the answer and the negative.
  const rows = scratch;
  const moved = rows + 3 * rowBytes;
  const movedSteps = moved + 3 * rowBytes;
  const steps = movedSteps + 3 * rowBytes;
  const answer = rowBytes;
  const negative: usize = 2 * rowBytes;
  let loss: f32 = 0;
  for (let example = examples; example < examples + 16 * count; example += 16) {
    const index = load<u32>(example, 12);
    const near = parameters + index * parameterBytes;
    const far = parameters + (index ^ 1) * parameterBytes;
    gatherRows(entities, example, 3, rowBytes, rows);
    applyOperator(operator, near, rows, 1, rowBytes, moved, 0);
    if (movesCandidates) applyOperator(operator, far, rows + answer, 2, rowBytes, moved + answer, 0);
    else copyRow(rows + answer, moved + answer, 2 * rowBytes);
    const violation: f32 =
      1 - score(comparator, moved, moved + answer, rowBytes) + score(comparator, moved, moved + negative, rowBytes);
    if (violation <= 0) continue;
    loss += violation;

    // The triples share rows, so every gradient comes from the copies and is complete before a weight changes.
    clear(movedSteps, 6 * rowBytes);
    pullBack(comparator, moved, moved + answer, rowBytes, rate, movedSteps, movedSteps + answer);
    pullBack(comparator, moved, moved + negative, rowBytes, -rate, movedSteps, movedSteps + negative);
    pullBackOperator(operator, near, movedSteps, 1, rowBytes, steps, 0);
    if (movesCandidates) {
      pullBackOperator(operator, far, movedSteps + answer, 2, rowBytes, steps + answer, 0);
      addOperatorGradient(operator, rows + answer, movedSteps + answer, 2, rowBytes, far, 0);
    } else copyRow(movedSteps + answer, steps + answer, 2 * rowBytes);
    addOperatorGradient(operator, rows, movedSteps, 1, rowBytes, near, 0);
    constrainRows(parameterConstraint, near, 1, parameterBytes);
    for (let role: usize = 0; role < 3; role++) {
      addScaled(steps + role * rowBytes, 1, entities + load<u32>(example + 4 * role) * rowBytes, rowBytes);
    }
    for (let role: usize = 0; role < 3; role++) {
      constrainRows(entityConstraint, entities + load<u32>(example + 4 * role) * rowBytes, 1, rowBytes);
    }
  }
  return loss;
}
