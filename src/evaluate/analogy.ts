import { mean } from "../core/numbers.js";
import { type Analogy, type RatedRelation, readAnalogySet, type WordPair } from "../formats/sets/analogy-sets.js";
import type { Given } from "../vectors/batch.js";
import type { Space } from "../vectors/space.js";
import { spellsEntity } from "../vectors/titles.js";
import { accuracySection, type AssessOptions, spearmanSection, summarize, type Task } from "./assessment.js";
import { Lexicon } from "./lexicon.js";

/** Accuracy on a : b :: c : ?, or for SemEval-2012 the correlation with how well people say that pairs fit a relation. */
export const assessAnalogy: Task = async (platform, vectors, source, options) => {
  const { content: set, notes } = await readAnalogySet(platform, source, options);
  const space = await vectors.space();
  if ("relations" in set) {
    const lexicon = new Lexicon(vectors, options.kind ?? "word", options.commonest);
    const sections = set.relations.map((relation) => scoreRelation(space, lexicon, relation));
    return summarize("spearman", sections, notes);
  }
  const entities = set.sections[0]?.questions[0]?.given.every(spellsEntity);
  const lexicon = new Lexicon(vectors, options.kind ?? (entities ? "entity" : "word"), options.commonest);
  return summarize("accuracy", await answerSections(space, lexicon, set.sections, options), notes);
};

/** Room for the three given terms and, as in gensim, five of their variants in case. */
const GUESSES = 8;

async function answerSections(
  space: Space,
  lexicon: Lexicon,
  sections: { name: string; questions: Analogy[] }[],
  options: AssessOptions,
) {
  const found = new Map<string, number>();
  const find = (term: string) => found.getOrInsertComputed(term, () => lexicon.find(term));
  const covered = sections.flatMap(({ questions }, section) =>
    questions
      .map(({ given, answers }) => ({ section, given: given.map(find) as Given, answers }))
      .filter(({ given, answers }) => !given.includes(-1) && answers.some((answer) => find(answer) >= 0)),
  );
  const guesses = await space.analogies(
    covered.map(({ given }) => given),
    GUESSES,
    lexicon.ids,
    options,
  );
  const credits = sections.map((): number[] => []);
  const canonical = new Map<number, number>();
  const canonicalOf = (id: number) => canonical.getOrInsertComputed(id, () => lexicon.canonical(id));
  covered.forEach(({ section, given, answers }, question) => {
    const guess = guesses[question].find((id) => !given.includes(canonicalOf(id)));
    credits[section].push(Number(guess !== undefined && answers.some((answer) => find(answer) === canonicalOf(guess))));
  });
  return sections.map(({ name, questions }, section) => accuracySection(name, questions.length, credits[section]));
}

/** A pair's score is the mean cosine of its offset with those of the relation's examples. */
function scoreRelation(space: Space, lexicon: Lexicon, { name, examples, rated }: RatedRelation) {
  const offsetOf = (pair: WordPair) => {
    const ids = pair.map((term) => lexicon.find(term));
    return ids.includes(-1) ? undefined : space.combine(ids, [-1, 1]);
  };
  const models = examples.map(offsetOf).filter((offset) => offset !== undefined);
  const answers = rated.flatMap(({ pair, rating }): [number, number][] => {
    const offset = models.length > 0 && offsetOf(pair);
    return offset ? [[rating, mean(space.compare(offset, models, "cosine"))]] : [];
  });
  return spearmanSection(name, rated.length, answers);
}
