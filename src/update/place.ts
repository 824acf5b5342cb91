// Where an entity starts: at the mean of the places that its neighbours expect it in.
import type { Answers } from "../graph/answers.js";
import { Constraint } from "../kernels/abi/training.js";
import type { Machine } from "../kernels/machine.js";
import { entityAt, parametersAt, type Resident } from "../models/weights.js";

/** Entities this many facts away from any placed one keep their random start. */
const MOST_WAVES = 8;

/**
 * Places each entity that `isPlaced` leaves out, by its placed neighbours. Those that have none wait for a later
 * wave. `scratch` holds two rows, and `length` is what a vector gets where the model does not fix that.
 */
export function placeEntities(
  machine: Machine,
  resident: Resident,
  { starts, directions, answers }: Answers,
  isPlaced: Uint8Array,
  scratch: number,
  length: number,
): void {
  const { kernels } = machine;
  const { operator, rowBytes, movesCandidates, entityConstraint } = resident;
  const [query, sum] = [scratch, scratch + rowBytes];
  const total = machine.floats(sum, rowBytes / 4);

  function place(entity: number): boolean {
    total.fill(0);
    for (let at = starts[entity]; at < starts[entity + 1]; at++) {
      if (!isPlaced[answers[at]]) continue;
      const [own, theirs] = [parametersAt(resident, directions[at]), parametersAt(resident, directions[at] ^ 1)];
      kernels.applyOperator(operator, theirs, entityAt(resident, answers[at]), 1, rowBytes, query, 0);
      if (movesCandidates) kernels.pullBackOperator(operator, own, query, 1, rowBytes, sum, 0);
      else kernels.addScaled(query, 1, sum, rowBytes);
    }
    if (total.every((value) => value === 0)) return false;
    kernels.normalizeRows(sum, 1, rowBytes);
    if (entityConstraint === Constraint.none) kernels.scaleValues(sum, rowBytes, length);
    machine.floats(entityAt(resident, entity), total.length).set(total);
    return true;
  }

  let waiting: number[] = [];
  isPlaced.forEach((mark, entity) => mark || waiting.push(entity));
  for (let wave = 0; wave < MOST_WAVES; wave++) {
    for (const entity of waiting.filter(place)) isPlaced[entity] = 1;
    waiting = waiting.filter((entity) => !isPlaced[entity]);
  }
}
