// Divides a graph into what training learns from, steers by and filters by.
import { InputError } from "../core/errors.js";
import { Random } from "../core/random.js";
import { aligner, type Vocabulary, vocabularyOf } from "../graph/align.js";
import { factsNotIn } from "../graph/fact-set.js";
import { countFacts, type Facts, type Graph, joinFacts } from "../graph/graph.js";
import { holdOut } from "../graph/holdout.js";
import { pickTriples } from "../graph/queries.js";
import type { Start } from "./start.js";

/** A graph with no validation facts lends this share of its own, up to a limit, unless that would be too few. */
const LENT_SHARE = 0.05;
const MOST_LENT = 2000;
const LEAST_LENT = 20;

/** The last pass takes at most this share of the budget. It shows each lent fact this often, among so many others. */
const LAST_PASS_SHARE = 0.08;
const SHOWINGS = 3;
const OTHERS_FOR_EACH = 1;

export interface TrainingData extends Vocabulary {
  /** Every fact that the model will have learnt. */
  facts: Facts;
  /** Those of the main pass: all but the ones that were lent. */
  kept: Facts;
  valid: Facts;
  /** Whether `valid` was lent by `facts`, and so is learnt in a last pass. */
  isLent: boolean;
  /** Only left out of validation's rankings. */
  test: Facts;
  start?: Start;
}

export function prepareData(graph: Graph, validation: Graph | undefined): TrainingData {
  if (graph.facts.length === 0) throw new InputError("there are no facts to train on.", { file: graph.name });
  const vocabulary = vocabularyOf(graph.facts, graph);
  const align = aligner(graph, vocabulary);
  const facts = align(graph.facts);
  const test = align(graph.test);
  const given = validation ? aligner(validation, vocabulary)(validation.valid ?? validation.facts) : align(graph.valid);
  // A learnt fact would reward memorising, and make the probabilities overconfident.
  const valid = factsNotIn(given, facts);
  if (validation && valid.length === 0) {
    const cause =
      given.length > 0
        ? "all of these validation facts are training facts too. Give others, or leave out --valid."
        : "none of these validation facts has all its labels in the training facts. Check that the two files go together.";
    throw new InputError(cause, { file: validation.name });
  }
  return { ...vocabulary, facts, kept: facts, valid, isLent: false, test };
}

/** The data with some of its facts lent to validation, where that has none. */
export function lendFacts(
  data: TrainingData,
  seed: number,
  mayLend?: (head: number, tail: number) => boolean,
): TrainingData {
  const { entities, relations, facts } = data;
  const count = Math.min(MOST_LENT, Math.floor(LENT_SHARE * countFacts(facts)));
  if (data.valid.length > 0 || count < LEAST_LENT) return data;
  const { kept, held } = holdOut(facts, entities.size, relations.size, count, seed, mayLend);
  return { ...data, kept, valid: held, isLent: held.length > 0 };
}

/** The facts that the model will know without having learnt them. */
export const heldOutOf = ({ valid, isLent }: Pick<TrainingData, "valid" | "isLent">): Facts =>
  isLent ? new Uint32Array(0) : valid;

/** The updates that a budget keeps back for the last pass. */
export function lastPassUpdates({ valid, isLent }: TrainingData, updates: number): number {
  if (!isLent) return 0;
  return Math.min(Math.floor(LAST_PASS_SHARE * updates), SHOWINGS * (1 + OTHERS_FOR_EACH) * countFacts(valid));
}

/** One fact for each update of the last pass: the lent ones, and a replay of others so that none is forgotten. */
export function lastPassFacts({ kept, valid }: TrainingData, updates: number, seed: number): Facts {
  const lentCount = countFacts(valid);
  const lent = Math.min(updates, Math.max(lentCount, Math.floor(updates / (1 + OTHERS_FOR_EACH))));
  const random = new Random(seed, updates);
  return joinFacts([
    pickTriples(
      valid,
      Uint32Array.from({ length: lent }, (_, index) => index % lentCount),
    ),
    pickTriples(
      kept,
      Uint32Array.from({ length: updates - lent }, () => random.below(countFacts(kept))),
    ),
  ]);
}
