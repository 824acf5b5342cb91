import { Random } from "../core/random.js";
import { Operator } from "../kernels/abi/training.js";
import type { Machine } from "../kernels/machine.js";
import type { Settings } from "../models/settings.js";
import { hasMatrices, paddingOf, parametersAt, type Resident } from "../models/weights.js";

/** Names the stream, apart from those of the passes. */
const STREAM = -1;

/** Fills `count` rows with uniform noise, of about length `spread` a row. The padding stays zero. */
function fillNoise(
  machine: Machine,
  resident: Resident,
  offset: number,
  count: number,
  spread: number,
  random: Random,
): void {
  const { length, stride } = paddingOf(resident);
  const values = machine.floats(offset, (count * resident.rowBytes) / 4);
  const width = 2 * spread * Math.sqrt(3 / resident.dim);
  for (let run = 0; run < values.length; run += stride) {
    for (let at = run; at < run + length; at++) values[at] = (random.fraction() - 0.5) * width;
  }
}

/** Adds a share of the parameters that leave an entity where it is. For a translation those are zeros. */
function addIdentity(
  machine: Machine,
  { operator, dim, rowBytes, parameterBytes }: Resident,
  offset: number,
  share: number,
): void {
  const values = machine.floats(offset, parameterBytes / 4);
  if (operator === Operator.matrix) for (let at = 0; at < dim; at++) values[at * (rowBytes / 4 + 1)] += share;
  if (operator === Operator.complex) for (let at = 0; at < dim / 2; at++) values[at] += share;
}

export function initializeWeights(machine: Machine, resident: Resident, settings: Settings, part = 0): void {
  const { entities, entityCount, rowBytes, parameterBytes } = resident;
  const random = new Random(settings.seed, STREAM);
  fillNoise(machine, resident, entities, entityCount, settings.entitySpread, new Random(settings.seed, STREAM, part));
  machine.kernels.constrainRows(resident.entityConstraint, entities, entityCount, rowBytes);
  for (let direction = 0; direction < 2 * resident.relationCount; direction++) {
    const offset = parametersAt(resident, direction);
    fillNoise(
      machine,
      resident,
      offset,
      hasMatrices(resident.model) ? resident.dim : 1,
      settings.relationSpread,
      random,
    );
    addIdentity(machine, resident, offset, settings.relationIdentity);
    machine.kernels.constrainRows(resident.parameterConstraint, offset, 1, parameterBytes);
  }
}
