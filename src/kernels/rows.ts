import { padded } from "./abi/blocks.js";
import type { Machine } from "./machine.js";

/**
 * How unpadded values lie in memory: in runs of `length`, each padded with zeros to `stride`. A plain row is one run,
 * and a row of complex numbers two.
 */
export interface Padding {
  length: number;
  stride: number;
}

export const rowPadding = (dim: number): Padding => ({ length: dim, stride: padded(dim) });

/** Copies unpadded values into memory whose padding is already zero. */
export function putRows(machine: Machine, offset: number, values: Float32Array, { length, stride }: Padding): void {
  const runs = values.length / length;
  const memory = machine.floats(offset, runs * stride);
  if (length === stride) return memory.set(values);
  for (let run = 0; run < runs; run++) memory.set(values.subarray(run * length, (run + 1) * length), run * stride);
}

/** Fills `values` from memory, without the padding. */
export function takeRows(machine: Machine, offset: number, values: Float32Array, { length, stride }: Padding): void {
  const runs = values.length / length;
  const memory = machine.floats(offset, runs * stride);
  if (length === stride) return values.set(memory);
  for (let run = 0; run < runs; run++) values.set(memory.subarray(run * stride, run * stride + length), run * length);
}
