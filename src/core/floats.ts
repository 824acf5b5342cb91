/** Floats that are read a stretch at a time, and so may stay on disk. A `Float32Array` is one. */
export interface Floats {
  readonly length: number;
  /** The floats from `start` up to `end`. They must not be changed. */
  subarray(start: number, end: number): Float32Array;
}

export const allOf = (floats: Floats): Float32Array => floats.subarray(0, floats.length);

/** The floats from `first` up to `last`, with none of them read yet. */
export function stretchOf(floats: Floats, first: number, last: number): Floats {
  return { length: last - first, subarray: (start, end) => floats.subarray(first + start, first + end) };
}
