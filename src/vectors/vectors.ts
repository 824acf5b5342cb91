import type { Target } from "../core/io.js";
import type { Labels } from "../core/labels.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { writeTensorFile } from "../formats/tensor-file.js";
import { Attachments } from "./attachments.js";
import { toTensorFile, type VectorsContent } from "./store.js";
import { type Metric, rowOf, type Table } from "./table.js";

/** Labelled vectors: accumulated, imported, or a graph model's entities. Making one does no work. */
export class Vectors implements Table {
  readonly labels: Labels;
  readonly dim: number;
  readonly rows: Float32Array;
  readonly metric: Metric;
  readonly counts?: Float64Array | Uint32Array;
  readonly kinds?: Uint8Array;
  readonly metadata: Record<string, unknown>;
  readonly attachments: Attachments;
  readonly #platform: Platform;

  constructor(platform: Platform, content: VectorsContent, _options: RunOptions = {}) {
    const { labels, dim, rows, counts, kinds } = content;
    if (rows.length !== labels.size * dim || [counts, kinds].some((each) => each && each.length !== labels.size)) {
      throw new RangeError(`The rows, counts and kinds must be those of ${labels.size} labels.`);
    }
    this.labels = labels;
    this.dim = dim;
    this.rows = rows;
    this.metric = content.metric;
    this.counts = counts;
    this.kinds = kinds;
    this.metadata = content.metadata ?? {};
    this.attachments = content.attachments ?? new Attachments();
    this.#platform = platform;
  }

  get size(): number {
    return this.labels.size;
  }

  /** A copy of the label's vector. */
  async vector(label: string): Promise<Float32Array> {
    return rowOf(this, this.labels.resolve(label, "label")).slice();
  }

  /** Streams the vectors and their attachments to a path or a stream. */
  async save(target: Target): Promise<void> {
    await writeTensorFile(this.#platform, target, await toTensorFile(this));
  }
}
