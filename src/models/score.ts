import { InputError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import type { Vocabulary } from "../graph/align.js";
import { countFacts, type Facts, placeOfRow, type Rows, selectFacts, type Triple } from "../graph/graph.js";
import { probabilityOf } from "./calibration.js";
import type { Model } from "./model.js";
import { placed, RELATION_COLUMN } from "./question.js";

export type Triples = readonly Triple[] | Rows;

export interface LabelledTriple {
  head: string;
  relation: string;
  tail: string;
  /** Display names, where there are any. */
  headName?: string;
  relationName?: string;
  tailName?: string;
}

export interface ScoredTriple extends LabelledTriple {
  score: number;
  probability: number;
}

export interface ScoreOptions {
  /** Leaves out the triples that have an unknown label, which are otherwise an error. */
  skipUnknown?: boolean;
}

/** In place of a label's id, where the model lacks it. */
const UNKNOWN = 0xffffffff;

type Naming = Pick<Labels, "at" | "nameOf">;

export function labelTriple(
  { entities, relations }: Record<keyof Vocabulary, Naming>,
  head: number,
  relation: number,
  tail: number,
): LabelledTriple {
  const triple: LabelledTriple = { head: entities.at(head), relation: relations.at(relation), tail: entities.at(tail) };
  const [headName, relationName, tailName] = [entities.nameOf(head), relations.nameOf(relation), entities.nameOf(tail)];
  if (headName) triple.headName = headName;
  if (relationName) triple.relationName = relationName;
  if (tailName) triple.tailName = tailName;
  return triple;
}

/** Decodes each label once, however many rows have it. */
function remembered(labels: Labels): Naming {
  const [texts, names] = [new Map<number, string>(), new Map<number, string>()];
  return {
    at: (id) => texts.getOrInsertComputed(id, () => labels.at(id)),
    nameOf: (id) => (labels.named ? names.getOrInsertComputed(id, () => labels.nameOf(id) ?? "") : undefined),
  };
}

function typedAt(given: Triples, word: number): string {
  const column = word % 3;
  if ("triples" in given)
    return (column === RELATION_COLUMN ? given.relations : given.entities).at(given.triples[word]);
  const triple = given[(word - column) / 3];
  return "head" in triple ? [triple.head, triple.relation, triple.tail][column] : (triple[column] as string);
}

/** The triples in the model's ids, row for row, with `UNKNOWN` for a label that it lacks. */
export function idsOf({ entities, relations }: Vocabulary, given: Triples): Facts {
  if (!("triples" in given)) {
    return new Uint32Array(3 * given.length).map((_, word) => {
      const typed = typedAt(given, word);
      return typeof typed === "string" ? (word % 3 === RELATION_COLUMN ? relations : entities).lookup(typed) : UNKNOWN;
    });
  }
  const entityIds = Uint32Array.from(given.entities, (label) => entities.lookup(label));
  const relationIds = Uint32Array.from(given.relations, (label) => relations.lookup(label));
  return given.triples.map((id, word) => (word % 3 === RELATION_COLUMN ? relationIds : entityIds)[id]);
}

export const isKnownRow = (ids: Facts, row: number): boolean =>
  ids[3 * row] !== UNKNOWN && ids[3 * row + 1] !== UNKNOWN && ids[3 * row + 2] !== UNKNOWN;

function refuseUnknown(model: Vocabulary, given: Triples, word: number): void {
  const isRelation = word % 3 === RELATION_COLUMN;
  try {
    (isRelation ? model.relations : model.entities).resolve(typedAt(given, word), isRelation ? "relation" : "entity");
  } catch (error) {
    if (!("triples" in given)) throw error;
    throw placed(error, placeOfRow(given, Math.floor(word / 3)), "Fix it, or pass --skip-bad-lines.");
  }
}

/** Labels, a score and a probability for each triple of ids. */
export async function describeTriples(model: Model, triples: Facts): Promise<ScoredTriple[]> {
  const calibration = await model.calibrated();
  const scores = (await model.engine()).scoreTriples(triples);
  const naming = { entities: remembered(model.entities), relations: remembered(model.relations) };
  return Array.from({ length: countFacts(triples) }, (_, row) => {
    const relation = triples[3 * row + 1];
    const scored = labelTriple(naming, triples[3 * row], relation, triples[3 * row + 2]) as ScoredTriple;
    scored.score = scores[row];
    scored.probability = probabilityOf(calibration, relation, scores[row]);
    return scored;
  });
}

export function scoreTriples(model: Model, given: Triples, { skipUnknown }: ScoreOptions): Promise<ScoredTriple[]> {
  const isList = Array.isArray(given) && given.every((triple) => typeof triple === "object" && triple !== null);
  if (!isList && !((given as Rows)?.triples instanceof Uint32Array)) {
    throw new InputError("Give an array of triples, such as [[head, relation, tail]], or what readRows returns.");
  }
  const ids = idsOf(model, given);
  if (!ids.includes(UNKNOWN)) return describeTriples(model, ids);
  if (!skipUnknown) refuseUnknown(model, given, ids.indexOf(UNKNOWN));
  return describeTriples(
    model,
    selectFacts(ids, (row) => isKnownRow(ids, row)),
  );
}
