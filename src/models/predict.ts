import { indices } from "../core/arrays.js";
import { OptionError } from "../core/errors.js";
import { checkInteger, checkPositive } from "../core/options.js";
import type { Answers } from "../graph/answers.js";
import { joinFacts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";
import type { Scored } from "../kernels/heaps.js";
import { type Calibration, logOddsOf, probabilityOf } from "./calibration.js";
import type { Engine } from "./engine.js";
import { highest } from "./highest.js";
import { requireFacts } from "./lean.js";
import type { Model } from "./model.js";
import { placed, Query, type Question } from "./question.js";
import type { ScanOptions } from "./scorer.js";
import type { Reason } from "./support.js";

export interface PredictOptions {
  /** How many answers. The default is 10. */
  top?: number;
  /** Leaves out the facts that the model knows. */
  novel?: boolean;
  /** The only labels that may be answers. */
  candidates?: Iterable<string>;
  /** Ranks by the kernel density of the known facts. Scores are then log-densities, and probabilities their shares. */
  density?: boolean;
  /** σ² of the density's kernel, in place of the model's. */
  variance?: number;
  /** Adds the known facts that support each answer most: three, or this many. */
  explain?: boolean | number;
}

export interface PredictAllOptions extends PredictOptions, ScanOptions {
  /** What errors call the list, whose questions may each have a `line`. */
  file?: string;
}

export interface Prediction {
  label: string;
  /** Its display name, where it has one. */
  name?: string;
  score: number;
  probability: number;
  /** Whether the model was given this fact. */
  known: boolean;
  /** With `density`: false where no known fact supports the answer, so that the model's own score placed it. */
  supported?: boolean;
  /** With `explain`. */
  reasons?: Reason[];
}

export type Ranked = Scored & Partial<Pick<Prediction, "probability" | "supported">>;

/** Fewer questions than this are over before a blocked scan has been set up. */
const LEAST_FOR_SCAN = 8;
/** Below this share of the entities, candidates are scored one by one. */
const FEW_CANDIDATES = 1 / 16;
const REASONS = 3;

/** Answers some queries under one set of options. */
export class Predictor {
  readonly top: number;
  readonly known: Answers;
  /** The candidates' ids, for queries that ask for an entity and for a relation. */
  readonly #listed: (Uint32Array | undefined)[];

  constructor(
    readonly model: Model,
    readonly engine: Engine,
    readonly calibration: Calibration,
    queries: Query[],
    readonly options: PredictOptions,
  ) {
    this.top = options.top ?? 10;
    this.known = model.knownFacts.about(queries.flatMap(({ ends }) => ends));
    const typed = options.candidates && Array.from(options.candidates);
    if (typed?.length === 0) throw new OptionError("candidates must hold at least one label.");
    this.#listed = [model.entities, model.relations].map((labels, kind) => {
      if (!typed || !queries.some(({ asksRelation }) => Number(asksRelation) === kind)) return undefined;
      // A list may serve both kinds of query.
      const other = kind ? model.entities : model.relations;
      const isShared = queries.some(({ asksRelation }) => Number(asksRelation) !== kind);
      const own = typed.filter((label) => !isShared || labels.lookup(label) >= 0 || other.lookup(label) < 0);
      return Uint32Array.from(
        new Set(own.map((label) => labels.resolve(label, kind ? "candidate relation" : "candidate"))),
      ).sort();
    });
  }

  /** Every candidate of the query. */
  candidatesOf({ asksRelation }: Query): Uint32Array {
    return (
      this.#listed[Number(asksRelation)] ?? indices((asksRelation ? this.model.relations : this.model.entities).size)
    );
  }

  /** Whether a candidate may be shown. */
  showable(query: Query): (id: number) => boolean {
    return (id) => !(this.options.novel && query.isAmong(this.known, id));
  }

  /**
   * The model's own score of each candidate. Training fixes no common level for different relations' scores, so
   * relations are compared by their calibrated log-odds. Those are against a fact with one random end, so Bayes' rule
   * weighs them by how many facts of the relation share either end. Its share of all facts stands in for none.
   */
  scoresOf(query: Query, candidates: Uint32Array): Float32Array {
    const { engine, calibration } = this;
    if (query.asksRelation) {
      const total = calibration.relationFacts.reduce((a, b) => a + b + 1, 0);
      const [head, tail] = query.ends;
      return engine.scoreTriples(query.triples(candidates)).map((score, at) => {
        const id = candidates[at];
        const forward = directionOf(id, Side.tail);
        const shared = this.known.to(head, forward).length + this.known.to(tail, forward ^ 1).length;
        return logOddsOf(calibration, id, score) + Math.log(shared + (calibration.relationFacts[id] + 1) / total);
      });
    }
    if (candidates.length < FEW_CANDIDATES * this.model.entities.size)
      return engine.scoreSide(query.triples(candidates), (query.direction % 2) as Side);
    const scores = engine.scoreEntities(query.anchor, query.direction);
    return new Float32Array(candidates.length).map((_, at) => scores[candidates[at]]);
  }

  best(query: Query): Ranked[] {
    if (query.asksRelation || this.options.candidates) {
      const candidates = this.candidatesOf(query).filter(this.showable(query));
      const scores = this.scoresOf(query, candidates);
      return Array.from(highest(scores, this.top), (at) => ({ id: candidates[at], score: scores[at] }));
    }
    const { anchor, direction } = query;
    return this.engine.bestAnswers(
      anchor,
      direction,
      this.top,
      this.options.novel ? this.known.to(anchor, direction) : [],
    );
  }

  async bestOfAll(queries: Query[], options: ScanOptions): Promise<Ranked[][]> {
    const scanned = this.options.candidates ? [] : queries.filter(({ asksRelation }) => !asksRelation);
    if (scanned.length < LEAST_FOR_SCAN) return queries.map((query) => this.best(query));
    const words = Uint32Array.from(scanned.flatMap(({ anchor, direction }) => [anchor, direction, 0]));
    const found = await this.model.scorer.best(words, this.options.novel ? this.known : undefined, this.top, options);
    let next = 0;
    return queries.map((query) => (query.asksRelation ? this.best(query) : found[next++]));
  }

  /** Puts labels to each query's answers. A probability is the triple's own, from whichever side it is asked. */
  async describe(queries: Query[], ranked: Ranked[][]): Promise<Prediction[][]> {
    const { model, engine, calibration } = this;
    const { explain, variance = calibration.variance } = this.options;
    const triples = joinFacts(queries.map((query, at) => query.triples(ranked[at].map(({ id }) => id))));
    const scores = engine.scoreTriples(triples);
    const size = explain === true ? REASONS : explain || 0;
    const reasons = size ? (await import("./support.js")).explain(model, engine, triples, size, variance) : undefined;
    let row = -1;
    return queries.map((query, at) =>
      ranked[at].map(({ id, score, probability, supported }) => {
        const labels = query.asksRelation ? model.relations : model.entities;
        const name = labels.nameOf(id);
        row++;
        return {
          label: labels.at(id),
          ...(name !== undefined && { name }),
          score,
          probability: probability ?? probabilityOf(calibration, triples[3 * row + 1], scores[row]),
          known: query.isAmong(this.known, id),
          ...(supported !== undefined && { supported }),
          ...(reasons && { reasons: reasons[row] }),
        };
      }),
    );
  }
}

export async function predictAll(
  model: Model,
  questions: readonly (Question & { line?: number })[],
  options: PredictAllOptions,
): Promise<Prediction[][]> {
  checkInteger("top", options.top, 1);
  checkPositive("variance", options.variance);
  if (options.variance !== undefined && !options.density && !options.explain)
    throw new OptionError("variance belongs to the density. Give it with density or explain.");
  if (options.novel) requireFacts(model.facts, "telling new answers from known ones");
  if (typeof options.explain === "number") checkInteger("explain", options.explain, 1);
  const queries = questions.map((question) => {
    try {
      return new Query(model, question);
    } catch (error) {
      throw options.file ? placed(error, [options.file, question.line ?? []].flat().join(":")) : error;
    }
  });
  const predictor = new Predictor(model, await model.engine(), await model.calibrated(), queries, options);
  const ranked = options.density
    ? await (await import("./predict-density.js")).bestByDensity(predictor, queries, options)
    : await predictor.bestOfAll(queries, options);
  return predictor.describe(queries, ranked);
}
