// Triple classification: true or false, by a threshold for each relation.
import { indices } from "../core/arrays.js";
import { InputError } from "../core/errors.js";
import { sum } from "../core/numbers.js";
import { checkChoice } from "../core/options.js";
import { FactSet } from "../graph/fact-set.js";
import { countFacts, type Facts, type Rows, selectFacts } from "../graph/graph.js";
import { directionOf, pickTriples, Side, sortByColumn } from "../graph/queries.js";
import { logOddsOf } from "../models/calibration.js";
import type { Model } from "../models/model.js";
import { idsOf, isKnownRow } from "../models/score.js";
import type { ScanOptions } from "../models/scorer.js";
import { logSumExp } from "../models/support.js";
import { fitMix, type Signals } from "./mix.js";
import { fitThresholds } from "./thresholds.js";

/**
 * The calibrated log-odds, or a mix of those, the score, and its log-softmax among the best tails and among the best
 * heads. A score's level differs from query to query, which only the mix can allow for.
 */
export const MEASURES = ["mix", "log-odds"] as const;
export type Measure = (typeof MEASURES)[number];

export interface ClassifyOptions extends ScanOptions {
  /** True and false triples, which set the thresholds. */
  valid: Rows;
  /** What the thresholds apply to. The default is the mix, whose weights are fitted for each relation on `valid`. */
  measure?: Measure;
}

export interface Classification {
  /** Over all the triples. One with a label that the model lacks is called false. */
  accuracy: number;
  triples: number;
  /** How many have a label that the model lacks, and the accuracy on the others. */
  unknown: number;
  accuracyOnKnown: number;
  measure: Measure;
  /** On the validation triples whose labels the model has. */
  validAccuracy: number;
  /** Each relation that has a classified triple. The commonest come first. */
  relations: { relation: string; name?: string; threshold: number; accuracy: number; triples: number }[];
}

/** The best few candidates hold nearly all of a softmax. */
const RIVALS = 16;

/** The rows whose labels the model has, in its ids. */
function knownRows(model: Model, rows: Rows) {
  const refuse = (cause: string) => new InputError(cause, { file: rows.name });
  const requireBoth = (truth: Uint8Array, which: string) => {
    if (truth.includes(0) && truth.includes(1)) return;
    throw refuse(`every ${which} is marked ${truth[0] ? "true" : "false"}. Classification needs true and false ones.`);
  };
  const all = rows.truth;
  if (!all) throw refuse("no triple is marked false. Add a fourth column of 1 for true and -1 for false.");
  requireBoth(all, "triple");
  const ids = idsOf(model, rows);
  const truth = all.filter((_, row) => isKnownRow(ids, row));
  if (truth.length === 0)
    throw refuse("the model knows all the labels of none of these triples. Check that the two files go together.");
  requireBoth(truth, "triple whose labels the model has");
  const triples = selectFacts(ids, (row) => isKnownRow(ids, row));
  const { order, starts } = sortByColumn(triples, 1, model.relations.size);
  const byRelation = Array.from({ length: model.relations.size }, (_, id) =>
    order.subarray(starts[id], starts[id + 1]),
  );
  return { triples, truth, byRelation, unknownTruth: all.filter((_, row) => !isKnownRow(ids, row)) };
}

async function logSoftmax(model: Model, triples: Facts, side: Side, options: ScanOptions): Promise<Float64Array> {
  const { sharpness } = model.settings;
  const queries = triples.map((_, at) => {
    if (at % 3 === 0) return triples[side === Side.tail ? at : at + 2];
    return at % 3 === 1 ? directionOf(triples[at], side) : 0;
  });
  // A true triple and its false twin mostly share a query.
  const set = new FactSet(queries);
  const firsts = indices(countFacts(queries)).map((row) => set.indexOf(queries[3 * row], queries[3 * row + 1], 0));
  const distinct = firsts.filter((first, row) => first === row);
  const best = await model.scorer.best(pickTriples(queries, distinct), undefined, RIVALS, options);
  const masses = new Float64Array(firsts.length);
  best.forEach((rivals, at) => (masses[distinct[at]] = logSumExp(rivals.map(({ score }) => sharpness * score))));
  const scores = (await model.engine()).scoreSide(triples, side);
  return masses.map((_, row) => sharpness * scores[row] - masses[firsts[row]]);
}

async function signalsOf(model: Model, triples: Facts, measure: Measure, options: ScanOptions): Promise<Signals> {
  const calibration = await model.calibrated();
  const scores = (await model.engine()).scoreTriples(triples);
  const logOdds = Float64Array.from(scores, (score, row) => logOddsOf(calibration, triples[3 * row + 1], score));
  if (measure === "log-odds") return [logOdds];
  const tails = await logSoftmax(model, triples, Side.tail, options);
  return [logOdds, scores, tails, await logSoftmax(model, triples, Side.head, options)];
}

/** How many of each relation's rows the thresholds get right. */
function countRight({ byRelation, truth }: ReturnType<typeof knownRows>, values: Float64Array, thresholds: number[]) {
  return byRelation.map(
    (rows, id) => rows.filter((row) => Number(values[row] >= thresholds[id]) === truth[row]).length,
  );
}

export async function classify(model: Model, labelled: Rows, options: ClassifyOptions): Promise<Classification> {
  const { measure = "mix" } = options;
  checkChoice("measure", measure, MEASURES);
  const [test, valid] = [knownRows(model, labelled), knownRows(model, options.valid)];
  const validSignals = await signalsOf(model, valid.triples, measure, options);
  const mixes = measure === "mix" && valid.byRelation.map((rows) => fitMix(validSignals, valid.truth, rows));
  const valuesOf = (triples: Facts, signals: Signals) =>
    Float64Array.from(signals[0], (logOdds, row) => (mixes ? mixes[triples[3 * row + 1]](signals, row) : logOdds));
  const validValues = valuesOf(valid.triples, validSignals);
  const thresholds = fitThresholds(validValues, valid.truth, valid.byRelation);

  const values = valuesOf(test.triples, await signalsOf(model, test.triples, measure, options));
  const right = countRight(test, values, thresholds);
  const relations = test.byRelation.map(({ length: triples }, id) => {
    const name = model.relations.nameOf(id);
    return {
      relation: model.relations.at(id),
      ...(name && { name }),
      threshold: thresholds[id],
      accuracy: right[id] / triples,
      triples,
    };
  });
  const triples = countFacts(labelled.triples);
  return {
    accuracy: (sum(right) + test.unknownTruth.filter((truth) => !truth).length) / triples,
    triples,
    unknown: test.unknownTruth.length,
    accuracyOnKnown: sum(right) / test.truth.length,
    measure,
    validAccuracy: sum(countRight(valid, validValues, thresholds)) / valid.truth.length,
    relations: relations.filter((relation) => relation.triples > 0).sort((a, b) => b.triples - a.triples),
  };
}
