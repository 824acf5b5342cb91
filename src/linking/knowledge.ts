import type { RunOptions } from "../core/options.js";
import type { Vectors } from "../vectors/vectors.js";
import { Contexts } from "./contexts.js";
import { type Dictionary, NO_PHRASE, readDictionary } from "./dictionary.js";
import { Entities } from "./entities.js";
import { Entries } from "./entries.js";
import { Sieve } from "./sieve.js";

const MOST_CACHED_WORDS = 2 ** 17;

/** Each number is −1 where there is none. */
export interface KnownWord {
  /** In the vectors. */
  row: number;
  /** Among the dictionary's words, and as a phrase of one word. */
  word: number;
  phrase: number;
}

/** All that a linker knows before it sees a text. */
export interface Knowledge {
  vectors: Vectors;
  dictionary: Dictionary;
  entities: Entities;
  entries: Entries;
  contexts: Contexts;
  sieve: Sieve;
  lookUp(word: string): KnownWord;
}

function wordFinder({ labels }: Vectors, { phrases }: Dictionary): Knowledge["lookUp"] {
  const cache = new Map<string, KnownWord>();
  return (text) => {
    let known = cache.get(text);
    if (known) return known;
    const word = phrases.words.find(text);
    known = { row: labels.find(text), word, phrase: phrases.extend(NO_PHRASE, word) };
    if (cache.size === MOST_CACHED_WORDS) cache.clear();
    // A longer word may be a slice, which would keep its whole text in memory.
    if (text.length < 13) cache.set(text, known);
    return known;
  };
}

export async function readKnowledge(vectors: Vectors, options: RunOptions): Promise<Knowledge> {
  const dictionary = await readDictionary(vectors);
  const entities = new Entities(dictionary);
  const entries = new Entries(dictionary, entities, vectors);
  const contexts = await Contexts.of(vectors, options);
  const sieve = new Sieve(dictionary.phrases);
  return { vectors, dictionary, entities, entries, contexts, sieve, lookUp: wordFinder(vectors, dictionary) };
}
