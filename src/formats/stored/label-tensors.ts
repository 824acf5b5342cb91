import { Labels, type PackedLabels } from "../../core/labels.js";
import { damaged } from "./header.js";
import { flat, type Tensor, type TensorData, type TensorSource } from "./tensors.js";

/** One tensor for each field of the packed labels, named `prefix.field`. */
export function labelTensors(prefix: string, labels: Labels): Record<string, Tensor> {
  const fields = Object.entries(labels.pack()) as [string, TensorData | undefined][];
  return Object.fromEntries(fields.flatMap(([field, data]) => (data ? [[`${prefix}.${field}`, flat(data)]] : [])));
}

/** The labels that `labelTensors` stored under this prefix. */
export async function readLabels(file: TensorSource, prefix: string): Promise<Labels> {
  const packed: Record<string, TensorData> = {};
  for (const name of file.names) {
    const field = name.slice(prefix.length + 1);
    if (name === `${prefix}.${field}`) packed[field] = (await file.tensor(name)).data;
  }
  if (Object.keys(packed).length === 0) throw damaged(file.name, `it has no labels under "${prefix}"`);
  return Labels.unpack(packed as unknown as PackedLabels);
}
