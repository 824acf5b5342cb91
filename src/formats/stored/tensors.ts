// What a stored file holds: named arrays with a shape.
import type { Floats } from "../../core/floats.js";
import { ARRAY_TYPES, BLOCK_BYTES, type Dtype } from "./header.js";

export type TensorData = Float32Array | Float64Array | Uint32Array | Int32Array | Uint8Array;

/** The constructor of one of those arrays. */
export interface ArrayType<Data extends TensorData> {
  new (buffer: ArrayBuffer): Data;
}

export interface Tensor<Data = TensorData> {
  shape: number[];
  data: Data;
}

export interface TensorFile {
  /** "model", "vectors" or "checkpoint". */
  kind: string;
  /** Anything that JSON holds. */
  metadata: Record<string, unknown>;
  tensors: Record<string, Tensor<TensorData | Floats>>;
}

/** Tensors by name, which may still be on disk. */
export interface TensorSource {
  /** What errors call it. */
  readonly name: string;
  readonly names: string[];
  tensor(name: string): Promise<Tensor>;
}

export const flat = <Data extends TensorData | Floats>(data: Data): Tensor<Data> => ({ shape: [data.length], data });

export const bytesOf = ({ buffer, byteOffset, byteLength }: TensorData) =>
  new Uint8Array(buffer, byteOffset, byteLength);

export function dtypeOf(data: TensorData | Floats): Dtype {
  return (Object.keys(ARRAY_TYPES) as Dtype[]).find((dtype) => data instanceof ARRAY_TYPES[dtype]) ?? "F32";
}

export const widthOf = (data: TensorData | Floats): number => ARRAY_TYPES[dtypeOf(data)].BYTES_PER_ELEMENT;

export function* blocksOf(data: TensorData | Floats): Generator<Uint8Array> {
  const step = BLOCK_BYTES / widthOf(data);
  for (let at = 0; at < data.length; at += step) yield bytesOf(data.subarray(at, Math.min(data.length, at + step)));
}
