// What every task of `assess` takes and returns.
import { InputError } from "../core/errors.js";
import type { Source } from "../core/io.js";
import { mean, sum } from "../core/numbers.js";
import type { Progress } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import type { SetOptions } from "../formats/sets/set-files.js";
import type { Vectors } from "../vectors/vectors.js";
import { spearman } from "./spearman.js";

export interface AssessOptions extends SetOptions {
  /** Use only this many of the commonest labels. The default is gensim's for words, 300,000, and all entities. */
  commonest?: number;
  /** Whether the set's terms are words or entities, where its content does not say. */
  kind?: "word" | "entity";
  /** A class tree (class, parent), which adds their ancestors to the classes of a file of types. */
  classes?: Source;
  /** How many questions are drawn from a file of types. The default is 5,000. */
  questions?: number;
  /** How many neighbours decide an entity's class. The default is 10. */
  neighbors?: number;
  seed?: number;
  /** Assess vectors that were made with the tested types, and flag the result. The default is to refuse. */
  allowSeenTypes?: boolean;
  onProgress?(progress: Progress): void;
}

export interface Section {
  name: string;
  /** Null where too little of the section is covered to score it. */
  score: number | null;
  questions: number;
  /** The questions whose terms the vectors hold. Only these are scored. */
  covered: number;
}

export interface Assessment {
  measure: "accuracy" | "spearman";
  score: number;
  /** `covered` over `questions`; for questions drawn from types, the share of typed entities that the vectors hold. */
  coverage: number;
  questions: number;
  covered: number;
  sections: Section[];
  /** What was left out, and anything else that the figures should be read with. */
  notes: string[];
  /** outliers: how far towards last place the outlier ranks, from 0 to 1. */
  position?: number;
  /** classes: how often the neighbours' vote gives the entity's own class. */
  vote?: number;
  /** classes: how often the commonest class would. */
  majority?: number;
  /** linking: the accuracy of each phrase's commonest target. */
  baseline?: number;
  /** linking: the share of mentions whose entity is among their candidates, which no accuracy can pass. */
  candidates?: number;
  /** linking: the share of the baseline's errors among those mentions that the linker does not make. */
  errorsRemoved?: number;
  /** linking: of the links that the linker finds when it is given only the text. */
  precision?: number;
  recall?: number;
  f1?: number;
  /** linking: the share of mentions whose entity has a vector. */
  withVector?: number;
  /** linking: how often such an entity is among the 1, 10 and 100 nearest to the words around its mention. */
  recallAt1?: number;
  recallAt10?: number;
  recallAt100?: number;
  /** linking: as `recallAt10`, with the mention's own words too. */
  namedRecallAt10?: number;
  /** True where the vectors were made with the types that were tested. */
  seenTypes?: boolean;
}

export type Task = (
  platform: Platform,
  vectors: Vectors,
  source: Source,
  options: AssessOptions,
) => Promise<Assessment>;

/** `credits` holds what each covered question earned, from 0 to 1. */
export function accuracySection(name: string, questions: number, credits: number[]): Section {
  return { name, score: credits.length > 0 ? mean(credits) : null, questions, covered: credits.length };
}

/** `answers` holds each covered question's rating and the vectors' score. */
export function spearmanSection(name: string, questions: number, answers: [rating: number, score: number][]): Section {
  if (answers.length < 2) return { name, score: null, questions, covered: 0 };
  const [ratings, scores] = [0, 1].map((side) => answers.map((answer) => answer[side]));
  return { name, score: spearman(ratings, scores), questions, covered: answers.length };
}

/** Accuracy is over all covered questions. Ratings compare only within a section, so correlations are averaged. */
export function summarize(measure: Assessment["measure"], sections: Section[], notes: string[]): Assessment {
  const questions = sum(sections.map((section) => section.questions));
  const covered = sum(sections.map((section) => section.covered));
  if (covered === 0) {
    throw new InputError(`The vectors cover too few of the set's ${questions} questions to be scored (coverage 0).`);
  }
  const score =
    measure === "accuracy"
      ? sum(sections.map((section) => (section.score ?? 0) * section.covered)) / covered
      : mean(sections.flatMap((section) => section.score ?? []));
  return { measure, score, coverage: covered / questions, questions, covered, sections, notes };
}
