// A model's weights, as they are stored and as they lie in the kernels' memory.
import type { Floats } from "../core/floats.js";
import { padded } from "../kernels/abi/blocks.js";
import { Operator } from "../kernels/abi/training.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import { type Padding, putRows, takeRows } from "../kernels/rows.js";
import { type Architecture, ARCHITECTURES, type ModelName } from "./architectures.js";

/** The rounded kernels need a row's sums to fit 16 bits with room to spare. */
export const MOST_DIM = 4096;

export interface Shape {
  model: ModelName;
  /** Floats in an entity's vector. A complex number is two: all the real parts come first. */
  dim: number;
  entityCount: number;
  relationCount: number;
}

/** Unpadded. `parameters` has a row or a matrix for each direction. */
export interface Weights {
  entities: Float32Array;
  parameters: Float32Array;
}

/** A trained model's weights, whose entities may stay on disk. */
export interface StoredWeights {
  entities: Floats;
  parameters: Float32Array;
}

/** A larger table passes through the kernels' memory in slabs, as one on disk does. */
const MOST_HELD_BYTES = 2 ** 31;
/** Floats that are copied at a time. */
const COPIED_FLOATS = 2 ** 18;

export const isHeldWhole = ({ entities }: StoredWeights): boolean =>
  entities instanceof Float32Array && entities.byteLength <= MOST_HELD_BYTES;

/** Weights in memory, as plain data that a worker can be sent. */
export interface Resident extends Shape, Architecture {
  rowBytes: number;
  parameterBytes: number;
  entities: number;
  parameters: number;
  /** Only while an update trains: a float for each entity. See train/boosts.ts. */
  boosts?: number;
}

export const hasMatrices = (model: ModelName): boolean => ARCHITECTURES[model].operator === Operator.matrix;
export const isComplex = (model: ModelName): boolean => ARCHITECTURES[model].operator === Operator.complex;

export function parameterShape({ model, dim, relationCount }: Shape): number[] {
  return hasMatrices(model) ? [relationCount, 2, dim, dim] : [relationCount, 2, dim];
}

const emptyParameters = (shape: Shape): Float32Array =>
  new Float32Array(parameterShape(shape).reduce((product, length) => product * length));

export function emptyWeights(shape: Shape): Weights {
  return { entities: new Float32Array(shape.entityCount * shape.dim), parameters: emptyParameters(shape) };
}

export function planWeights(layout: Layout, { model, dim, entityCount, relationCount }: Shape): Resident {
  const rowBytes = 4 * padded(dim);
  const parameterBytes = hasMatrices(model) ? padded(dim) * rowBytes : rowBytes;
  const entities = layout.bytes(entityCount * rowBytes);
  const parameters = layout.bytes(2 * relationCount * parameterBytes);
  return {
    model,
    dim,
    entityCount,
    relationCount,
    ...ARCHITECTURES[model],
    rowBytes,
    parameterBytes,
    entities,
    parameters,
  };
}

export function paddingOf({ model, dim }: Shape): Padding {
  const runs = isComplex(model) ? 2 : 1;
  return { length: dim / runs, stride: padded(dim) / runs };
}

export const entityAt = ({ entities, rowBytes }: Resident, id: number): number => entities + id * rowBytes;

export function parametersAt({ parameters, parameterBytes }: Resident, direction: number): number {
  return parameters + direction * parameterBytes;
}

/** Puts entities' rows into the table, from its row `first` on. */
export function putEntities(machine: Machine, resident: Resident, first: number, rows: Floats): void {
  const { dim } = resident;
  const step = dim * Math.ceil(COPIED_FLOATS / dim);
  for (let at = 0; at < rows.length; at += step) {
    const values = rows.subarray(at, Math.min(rows.length, at + step));
    putRows(machine, entityAt(resident, first + at / dim), values, paddingOf(resident));
  }
}

/** The table's rows as they are when each is read. */
export function viewEntities(machine: Machine, resident: Resident): Floats {
  const { dim, entityCount, rowBytes } = resident;
  if (rowBytes === 4 * dim) return machine.floats(resident.entities, entityCount * dim);
  return {
    length: entityCount * dim,
    subarray(start, end) {
      const first = Math.floor(start / dim);
      const rows = new Float32Array((Math.ceil(end / dim) - first) * dim);
      takeRows(machine, entityAt(resident, first), rows, paddingOf(resident));
      return rows.subarray(start - first * dim, end - first * dim);
    },
  };
}

function transfer(copy: typeof putRows, machine: Machine, resident: Resident, parameters: Float32Array): void {
  const length = parameters.length / (2 * resident.relationCount);
  for (let direction = 0; direction < 2 * resident.relationCount; direction++) {
    const values = parameters.subarray(direction * length, (direction + 1) * length);
    copy(machine, parametersAt(resident, direction), values, paddingOf(resident));
  }
}

export function putParameters(machine: Machine, resident: Resident, parameters: Float32Array): void {
  transfer(putRows, machine, resident, parameters);
}

export function takeParameters(machine: Machine, resident: Resident, parameters = emptyParameters(resident)) {
  transfer(takeRows, machine, resident, parameters);
  return parameters;
}

export function putWeights(machine: Machine, resident: Resident, { entities, parameters }: StoredWeights): void {
  putEntities(machine, resident, 0, entities);
  putParameters(machine, resident, parameters);
}

export function takeWeights(machine: Machine, resident: Resident, weights = emptyWeights(resident)): Weights {
  takeRows(machine, resident.entities, weights.entities, paddingOf(resident));
  takeParameters(machine, resident, weights.parameters);
  return weights;
}

export function areFinite({ kernels }: Machine, resident: Resident): boolean {
  return Boolean(
    kernels.allFinite(resident.entities, resident.entityCount * resident.rowBytes) &&
    kernels.allFinite(resident.parameters, 2 * resident.relationCount * resident.parameterBytes),
  );
}
