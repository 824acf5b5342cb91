import type { RunOptions } from "../core/options.js";
import type { Vectors } from "../vectors/vectors.js";
import { Contexts } from "./contexts.js";
import { type Dictionary, NO_PHRASE, readDictionary } from "./dictionary.js";
import { Entities } from "./entities.js";
import { Entries } from "./entries.js";
import { foundProbability } from "./mentions.js";
import { Sieve } from "./sieve.js";
import { detached } from "./spans.js";

const MOST_CACHED_WORDS = 2 ** 17;

/** Each id is −1 where there is none. */
export interface KnownWord {
  /** In the vectors. */
  row: number;
  /** Among the dictionary's words, and as a phrase of one word. */
  word: number;
  phrase: number;
  /** That the word alone is a link, or 0. */
  probability: number;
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

function wordFinder({ labels }: Vectors, dictionary: Dictionary): Knowledge["lookUp"] {
  const { phrases } = dictionary;
  const cache = new Map<string, KnownWord>();
  return (text) => {
    let known = cache.get(text);
    if (known) return known;
    const word = phrases.words.find(text);
    const phrase = phrases.extend(NO_PHRASE, word);
    known = { row: labels.find(text), word, phrase, probability: foundProbability(dictionary, phrase) };
    if (cache.size === MOST_CACHED_WORDS) cache.clear();
    cache.set(detached(text), known);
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
