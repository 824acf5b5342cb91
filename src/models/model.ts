import type { Target } from "../core/io.js";
import type { Labels } from "../core/labels.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { writeTensorFile } from "../formats/tensor-file.js";
import { Answers } from "../graph/answers.js";
import type { Facts, Rows } from "../graph/graph.js";
import { Comparator } from "../kernels/abi/blocks.js";
import { Vectors } from "../vectors/vectors.js";
import { ARCHITECTURES } from "./architectures.js";
import { Engine } from "./engine.js";
import { ModelScorer } from "./model-scorer.js";
import { type Prediction, predict, type PredictOptions, type Question } from "./predict.js";
import { type ScoredTriple, scoreTriples, type Triples } from "./score.js";
import type { Settings } from "./settings.js";
import { type ModelContent, shapeOf, toTensorFile } from "./store.js";
import type { Weights } from "./weights.js";

/** How a run went. It is not saved, since equal runs must give equal bytes. */
export interface TrainingSummary {
  seconds: number;
  updates: number;
  /** Of the weights that were kept. */
  validationMrr?: number;
  /** Whether it was ended before its budget was spent, by `stop`. */
  stopped: boolean;
}

/** A trained graph model. Labels go in, and labels come out. */
export class Model implements ModelContent {
  readonly settings: Settings;
  readonly entities: Labels;
  readonly relations: Labels;
  readonly weights: Weights;
  readonly facts: Facts;
  readonly heldOut: Facts;
  /** The entities' vectors, compared by L1 distance or, for a model that multiplies, by cosine. */
  readonly vectors: Vectors;
  readonly scorer: ModelScorer;
  readonly #platform: Platform;
  readonly #options: RunOptions;
  #engine?: Promise<Engine>;
  #known?: Answers;

  constructor(
    platform: Platform,
    content: ModelContent,
    { threads, kernels }: RunOptions = {},
    /** Only on a model that was just trained. */
    readonly training?: TrainingSummary,
  ) {
    ({ settings: this.settings, entities: this.entities, relations: this.relations } = content);
    ({ weights: this.weights, facts: this.facts, heldOut: this.heldOut } = content);
    this.#platform = platform;
    this.#options = { threads, kernels };
    const metric = ARCHITECTURES[this.settings.model].comparator === Comparator.l1 ? "l1" : "cosine";
    const table = { labels: this.entities, dim: this.settings.dim, rows: this.weights.entities, metric } as const;
    this.vectors = new Vectors(platform, table, this.#options);
    this.scorer = new ModelScorer(platform, shapeOf(content), this.weights, this.#options);
  }

  /** The facts that it learnt or held out, by query. */
  get known(): Answers {
    return (this.#known ??= Answers.of([this.facts, this.heldOut], this.entities.size));
  }

  /** Given two of a head, a relation and a tail, the best candidates for the third. */
  async predict(question: Question, options: PredictOptions = {}): Promise<Prediction[]> {
    return predict(this, await this.#startEngine(), question, options);
  }

  /** A score for each triple, in the order given. */
  async score(triples: Triples | Rows): Promise<ScoredTriple[]> {
    return scoreTriples(this, await this.#startEngine(), triples);
  }

  /** The nearest entities, nearest first. */
  neighbors(...question: Parameters<Vectors["neighbors"]>): ReturnType<Vectors["neighbors"]> {
    return this.vectors.neighbors(...question);
  }

  /** A copy of an entity's vector. */
  vector(label: string): Promise<Float32Array> {
    return this.vectors.vector(label);
  }

  /** Streams the model to a path or a stream. A `lean` one leaves out the facts, to be published. */
  async save(target: Target, { lean = false }: { lean?: boolean } = {}): Promise<void> {
    await writeTensorFile(this.#platform, target, toTensorFile(this, lean));
  }

  #startEngine(): Promise<Engine> {
    return (this.#engine ??= Engine.start(shapeOf(this), this.weights, this.#options));
  }
}
