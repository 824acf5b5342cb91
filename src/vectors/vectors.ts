import { InputError } from "../core/errors.js";
import type { Floats } from "../core/floats.js";
import type { Target } from "../core/io.js";
import type { Labels } from "../core/labels.js";
import { checkChoice, checkInteger, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { toLabel } from "../core/spelling.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import type { Scored } from "../kernels/heaps.js";
import { wordsOf } from "../text/tokens.js";
import { Attachments } from "./attachments.js";
import type { BatchOptions } from "./batch.js";
import type { Space } from "./space.js";
import { toTensorFile, type VectorsContent } from "./store.js";
import { idsOf, type Kind, kindOf, KINDS, type Metric, rowOf } from "./table.js";
import { entityLabel, spellsEntity } from "./titles.js";

/** A label, or a vector of the right length. */
export type Query = string | ArrayLike<number>;

export interface NeighborOptions {
  /** How many to return. The default is 10. */
  top?: number;
  /** Return labels of this kind only. */
  kind?: Kind | "any";
}

export interface Neighbor {
  label: string;
  /** The cosine, or minus the L1 distance. */
  score: number;
  /** The label's display name, where it has one. */
  name?: string;
  /** Given where the vectors record kinds. */
  kind?: Kind;
}

const DEFAULT_TOP = 10;
/** A word of this frequency counts half in a text's vector (Arora, Liang and Ma, 2017). */
const HALF_WEIGHT_FREQUENCY = 1e-3;

/** Labelled vectors: accumulated, imported, or a graph model's entities. Making one does no work. */
export class Vectors {
  readonly labels: Labels;
  readonly dim: number;
  /** @internal */
  readonly rows: Floats;
  readonly metric: Metric;
  /** @internal */
  readonly counts?: Float64Array | Uint32Array;
  /** @internal */
  readonly kinds?: Uint8Array;
  readonly metadata: Record<string, unknown>;
  /** @internal */
  readonly attachments: Attachments;
  /** @internal How its queries run. */
  readonly options: RunOptions;
  readonly #platform: Platform;
  #space?: Promise<Space>;
  #wordCount?: number;

  /** @internal */
  constructor(platform: Platform, content: VectorsContent, options: RunOptions = {}) {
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
    this.options = { threads: options.threads, kernels: options.kernels };
  }

  get size(): number {
    return this.labels.size;
  }

  async has(label: string): Promise<boolean> {
    return this.#lookup(label) >= 0;
  }

  /** A copy of the label's vector. */
  async vector(label: string): Promise<Float32Array> {
    return rowOf(this, this.#resolve(label)).slice();
  }

  /** The closest labels, best first. A label is not its own neighbour. */
  async neighbors(query: Query, options: NeighborOptions = {}): Promise<Neighbor[]> {
    const { vector, ids } = this.#read(query);
    return this.#nearest(vector, ids, options);
  }

  /** `neighbors` of each query. Many at once are far faster than each in turn. */
  async neighborsOfEach(
    queries: readonly Query[],
    options: NeighborOptions & BatchOptions = {},
  ): Promise<Neighbor[][]> {
    const { top, kind } = checked(options);
    const read = queries.map((query) => this.#read(query));
    const vectors = read.map(({ vector }) => vector);
    const found = await (await this.space()).nearestToEach(vectors, top + 1, idsOf(this, kind), options);
    return found.map((scored, at) => this.#describe(scored, read[at].ids, top));
  }

  /** a is to b as c is to what? The labels closest to b − a + c, less those three, and by default of b's kind. */
  async analogy(a: string, b: string, c: string, options: NeighborOptions = {}): Promise<Neighbor[]> {
    const ids = [a, b, c].map((label) => this.#resolve(label));
    const vector = (await this.space()).combine(ids, [-1, 1, 1]);
    return this.#nearest(vector, ids, { top: options.top, kind: options.kind ?? kindOf(this, ids[1]) });
  }

  /** The cosine of the two, or minus their L1 distance. */
  async similarity(a: Query, b: Query): Promise<number> {
    return (await this.space()).compare(this.#read(a).vector, [this.#read(b).vector])[0];
  }

  /** The label that is least like the others, with its mean score against them. */
  async oddOneOut(labels: readonly string[]): Promise<Neighbor> {
    if (!Array.isArray(labels) || labels.length < 3) throw new InputError("An odd one out needs three labels or more.");
    const ids = labels.map((label) => this.#resolve(label));
    const sums = (await this.space()).cohesion(ids.map((id) => rowOf(this, id)));
    const scored = sums.map((sum, at) => ({ id: ids[at], score: sum / (ids.length - 1) }));
    scored.sort((a, b) => a.score - b.score || a.id - b.id);
    return this.#describe(scored, [], 1)[0];
  }

  /** A vector for any text: the mean of its known words' vectors, in which common words count for less. */
  async embed(text: string): Promise<Float32Array> {
    if (typeof text !== "string") throw new InputError(`The text must be a string, not ${String(text)}.`);
    const weights = new Map<number, number>();
    for (const word of wordsOf(text)) {
      const id = this.labels.find(word);
      if (id >= 0) weights.set(id, (weights.get(id) ?? 0) + this.#weightOf(id));
    }
    if (weights.size === 0) throw new InputError("The vectors know none of the text's words.");
    const total = [...weights.values()].reduce((sum, weight) => sum + weight);
    const shares = Array.from(weights.values(), (weight) => weight / total);
    return (await this.space()).combine([...weights.keys()], shares);
  }

  /** Streams the vectors and their attachments to a path or a stream. */
  async save(target: Target): Promise<void> {
    await writeTensorFile(this.#platform, target, await toTensorFile(this));
  }

  /** @internal The same arithmetic by id, for code that asks many questions. */
  space(): Promise<Space> {
    return (this.#space ??= import("./space.js").then(({ Space }) => Space.of(this.#platform, this, this.options)));
  }

  #weightOf(id: number): number {
    const { counts } = this;
    if (!counts) return 1;
    this.#wordCount ??= idsOf(this, "word").reduce((sum, word) => sum + counts[word], 0) || Infinity;
    return HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + counts[id] / this.#wordCount);
  }

  /** Where words and entities mix, `Paris` is the word if there is one, and `John Lennon` or his IRI is `:John_Lennon`. */
  #lookup(typed: string): number {
    if (typeof typed !== "string") return -1;
    const label = toLabel(typed);
    const spellings = [label, ...(spellsEntity(label) ? [] : [label.toLowerCase()]), entityLabel(label)];
    const ids = this.kinds ? spellings.map((spelling) => this.labels.find(spelling)) : [];
    return ids.find((id) => id >= 0) ?? this.labels.lookup(typed);
  }

  #resolve(typed: string): number {
    const id = this.#lookup(typed);
    return id >= 0 ? id : this.labels.resolve(typed, this.kinds ? "label" : "entity");
  }

  /** The query's vector, and its id if it is a label. */
  #read(query: Query): { vector: Float32Array; ids: number[] } {
    if (typeof query !== "object" || query === null) {
      const id = this.#resolve(query);
      return { vector: rowOf(this, id), ids: [id] };
    }
    const vector = Float32Array.from(query);
    if (vector.length !== this.dim || !vector.every(Number.isFinite)) {
      throw new InputError(`A query must be a label, or a vector of ${this.dim} finite numbers.`);
    }
    return { vector, ids: [] };
  }

  async #nearest(vector: Float32Array, excluded: number[], options: NeighborOptions): Promise<Neighbor[]> {
    const { top, kind } = checked(options);
    return this.#describe(await (await this.space()).nearest(vector, top + excluded.length, kind), excluded, top);
  }

  #describe(scored: Scored[], excluded: number[], top: number): Neighbor[] {
    const kept = scored.filter(({ id }) => !excluded.includes(id)).slice(0, top);
    return kept.map(({ id, score }) => {
      const name = this.labels.nameOf(id);
      return { label: this.labels.at(id), score, ...(name && { name }), ...(this.kinds && { kind: kindOf(this, id) }) };
    });
  }
}

function checked({ top = DEFAULT_TOP, kind }: NeighborOptions): { top: number; kind?: Kind } {
  checkInteger("top", top, 1);
  checkChoice("kind", kind, [...KINDS, "any"]);
  return { top, kind: kind === "any" ? undefined : kind };
}
