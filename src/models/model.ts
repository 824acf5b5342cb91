import type { Target } from "../core/io.js";
import type { Labels } from "../core/labels.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import type { Answers } from "../graph/answers.js";
import type { Facts } from "../graph/graph.js";
import { Comparator } from "../kernels/abi/blocks.js";
import { Vectors } from "../vectors/vectors.js";
import { ARCHITECTURES } from "./architectures.js";
import type { Calibration } from "./calibration.js";
import { Engine } from "./engine.js";
import { FactIndex } from "./fact-index.js";
import { ModelScorer } from "./model-scorer.js";
import { predictAll, type PredictAllOptions, type Prediction, type PredictOptions } from "./predict.js";
import type { Question } from "./question.js";
import { type ScoredTriple, type ScoreOptions, scoreTriples, type Triples } from "./score.js";
import type { Settings } from "./settings.js";
import { type ModelContent, shapeOf, toTensorFile } from "./store.js";
import type { StoredWeights } from "./weights.js";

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
export class Model {
  readonly settings: Settings;
  readonly entities: Labels;
  readonly relations: Labels;
  /** @internal */
  readonly weights: StoredWeights;
  readonly facts: Facts;
  readonly heldOut: Facts;
  /** @internal */
  readonly calibration?: Calibration;
  /** The entities' vectors, compared by L1 distance or, for a model that multiplies, by cosine. */
  readonly vectors: Vectors;
  /** Only on a model that was just trained. */
  readonly training?: TrainingSummary;
  /** @internal */
  readonly scorer: ModelScorer;
  /** @internal The facts that it learnt or held out, and those that it learnt, by query. */
  readonly knownFacts: FactIndex;
  /** @internal */
  readonly learntFacts: FactIndex;
  /** @internal For whatever a call's own options leave out. */
  readonly options: RunOptions;
  /** @internal */
  readonly platform: Platform;
  #engine?: Promise<Engine>;
  #fitted?: Calibration;

  /** @internal */
  constructor(
    platform: Platform,
    content: ModelContent,
    { threads, kernels }: RunOptions = {},
    training?: TrainingSummary,
  ) {
    this.platform = platform;
    this.training = training;
    ({ settings: this.settings, entities: this.entities, relations: this.relations } = content);
    ({ weights: this.weights, facts: this.facts, heldOut: this.heldOut } = content);
    this.calibration = content.calibration;
    this.knownFacts = new FactIndex([this.facts, this.heldOut], this.entities.size);
    this.learntFacts = new FactIndex([this.facts], this.entities.size);
    this.options = { threads, kernels };
    const metric = ARCHITECTURES[this.settings.model].comparator === Comparator.l1 ? "l1" : "cosine";
    const table = { labels: this.entities, dim: this.settings.dim, rows: this.weights.entities, metric } as const;
    this.vectors = new Vectors(platform, table, this.options);
    this.scorer = new ModelScorer(platform, shapeOf(content), this.weights, this.options);
  }

  /** @internal The facts that it learnt or held out, by query. */
  get known(): Answers {
    return this.knownFacts.whole;
  }

  /** Given two of a head, a relation and a tail, the best candidates for the third. */
  async predict(question: Question, options: PredictOptions = {}): Promise<Prediction[]> {
    return (await predictAll(this, [question], options))[0];
  }

  /** As `predict` for each question, in blocks and on all threads. */
  predictAll(questions: readonly Question[], options: PredictAllOptions = {}): Promise<Prediction[][]> {
    return predictAll(this, questions, options);
  }

  /** Whether it has every label that the question gives. */
  understands({ head, relation, tail }: Question): boolean {
    const has = (labels: Labels, typed?: string) => typed === undefined || labels.lookup(typed) >= 0;
    return has(this.entities, head) && has(this.relations, relation) && has(this.entities, tail);
  }

  /** A score and a probability for each triple, in the order given. */
  async score(triples: Triples, options: ScoreOptions = {}): Promise<ScoredTriple[]> {
    return scoreTriples(this, triples, options);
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
    await writeTensorFile(this.platform, target, toTensorFile(this, lean));
  }

  /** What its probabilities rest on. */
  async calibrated(): Promise<Calibration> {
    if (this.calibration) return this.calibration;
    return (this.#fitted ??= (await import("./calibrate.js")).calibrate(await this.engine(), this));
  }

  /** @internal Exact scores by id, for the library's own use. */
  engine(): Promise<Engine> {
    return (this.#engine ??= Engine.start(shapeOf(this), this.weights, this.options));
  }
}
