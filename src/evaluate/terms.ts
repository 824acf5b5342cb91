import { rowOf } from "../vectors/table.js";
import { spellsEntity } from "../vectors/titles.js";
import type { Vectors } from "../vectors/vectors.js";
import type { AssessOptions } from "./assessment.js";
import { Lexicon } from "./lexicon.js";

/**
 * Finds vectors for the terms of a set that mixes words, phrases and names. A term is a word if it can be, so that a
 * question's terms are of one kind; then the mean of its words, as 8-8-8's authors have it; and then an entity.
 */
export async function termFinder(vectors: Vectors, { kind, commonest }: AssessOptions) {
  const space = await vectors.space();
  const [words, entities] = [new Lexicon(vectors, "word", commonest), new Lexicon(vectors, "entity", commonest)];
  const row = (id: number) => (id < 0 ? undefined : rowOf(vectors, id));

  function asWords(term: string): Float32Array | undefined {
    const whole = words.find(term);
    if (whole >= 0 || !words.ofKind) return row(whole);
    const ids = term.split(/[_ ]+/).map((word) => words.find(word));
    const weights = ids.map(() => 1 / ids.length);
    return ids.includes(-1) ? undefined : space.combine(ids, weights);
  }

  return (term: string): Float32Array | undefined => {
    if (kind === "entity" || spellsEntity(term)) return row(entities.find(term));
    return asWords(term) ?? (kind === "word" ? undefined : row(entities.find(term)));
  };
}
