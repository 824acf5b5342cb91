// How vectors lie in a stored file. See docs/files.md.
import { type MemoryOptions, mostLoadedBytes } from "../core/budget.js";
import { damaged } from "../formats/stored/header.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { TensorReader } from "../formats/stored/reader.js";
import type { TensorFile } from "../formats/stored/tensors.js";
import { Attachments } from "./attachments.js";
import { type Metric, METRICS, type Table } from "./table.js";

export interface VectorsContent extends Table {
  /** How the vectors were made: anything that JSON holds. */
  readonly metadata?: Record<string, unknown>;
  readonly attachments?: Attachments;
}

const isOwnTensor = (name: string) => /^(vectors|counts|kinds|labels\..*)$/.test(name);

export async function toTensorFile(content: VectorsContent): Promise<TensorFile> {
  const { labels, dim, rows, metric, counts, kinds, metadata, attachments } = content;
  const taken = attachments?.names.find(isOwnTensor);
  if (taken) throw new RangeError(`An attachment cannot be named "${taken}".`);
  const tensors: TensorFile["tensors"] = {
    ...(await attachments?.all()),
    ...labelTensors("labels", labels),
    vectors: { shape: [labels.size, dim], data: rows },
    ...(counts && { counts: { shape: [labels.size], data: Float64Array.from(counts) } }),
    ...(kinds && { kinds: { shape: [labels.size], data: kinds } }),
  };
  return { kind: "vectors", metadata: { ...metadata, metric }, tensors };
}

export async function fromTensorFile(file: TensorReader, options: MemoryOptions = {}): Promise<VectorsContent> {
  const { metric, ...metadata } = file.metadata;
  if (!METRICS.includes(metric as Metric)) throw damaged(file.name, `its metric is "${metric}"`);
  const labels = await readLabels(file, "labels");
  const [, dim] = file.shapeOf("vectors");
  return {
    labels,
    dim,
    rows: await file.floats("vectors", [labels.size, dim], mostLoadedBytes(options)),
    metric: metric as Metric,
    counts: file.has("counts") ? await file.read("counts", Float64Array, [labels.size]) : undefined,
    kinds: file.has("kinds") ? await file.read("kinds", Uint8Array, [labels.size]) : undefined,
    metadata,
    attachments: Attachments.storedIn(
      file,
      file.names.filter((name) => !isOwnTensor(name)),
    ),
  };
}
