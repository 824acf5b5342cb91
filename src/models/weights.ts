// A model's weights, as they are stored and as they lie in the kernels' memory.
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

export function emptyWeights(shape: Shape): Weights {
  return {
    entities: new Float32Array(shape.entityCount * shape.dim),
    parameters: new Float32Array(parameterShape(shape).reduce((product, length) => product * length)),
  };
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

function transfer(copy: typeof putRows, machine: Machine, resident: Resident, { entities, parameters }: Weights): void {
  const padding = paddingOf(resident);
  copy(machine, resident.entities, entities, padding);
  const length = parameters.length / (2 * resident.relationCount);
  for (let direction = 0; direction < 2 * resident.relationCount; direction++) {
    const values = parameters.subarray(direction * length, (direction + 1) * length);
    copy(machine, parametersAt(resident, direction), values, padding);
  }
}

export function putWeights(machine: Machine, resident: Resident, weights: Weights): void {
  transfer(putRows, machine, resident, weights);
}

export function takeWeights(machine: Machine, resident: Resident, weights = emptyWeights(resident)): Weights {
  transfer(takeRows, machine, resident, weights);
  return weights;
}

export function areFinite({ kernels }: Machine, resident: Resident): boolean {
  return Boolean(
    kernels.allFinite(resident.entities, resident.entityCount * resident.rowBytes) &&
    kernels.allFinite(resident.parameters, 2 * resident.relationCount * resident.parameterBytes),
  );
}
