import type { StringSet } from "../core/string-set.js";
import { NO_ARTICLE, NO_PHRASE, type Phrases } from "../linking/dictionary.js";
import { Sieve } from "../linking/sieve.js";
import { MOST_PHRASE_LENGTH } from "../linking/spelling.js";
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { NONE } from "./lexicon.js";
import { idOf, Tag, tagOf } from "./tape.js";

/**
 * How many of the documents with links hold each phrase, and which of `entities` each document is about. A phrase with
 * a word too rare for the vocabulary is not counted.
 */
export async function countPhrases(job: Job, corpus: Corpus, phrases: Phrases, entities: StringSet) {
  const { tape, vocabulary, anchors } = corpus;
  const seen = new Uint32Array(phrases.size);
  const articles = new Uint32Array(anchors.documents).fill(NO_ARTICLE);
  if (anchors.links === 0) return { seen, articles };
  const wordOf = new Int32Array(vocabulary.labels.size).map((_, id) => phrases.words.find(vocabulary.labels.at(id)));
  const firstOf = wordOf.map((word) => phrases.extend(NO_PHRASE, word));
  const sieve = new Sieve(phrases);
  const lastSeen = new Int32Array(phrases.size).fill(NONE);
  /** The phrases that end at the latest word. */
  const open = new Int32Array(MOST_PHRASE_LENGTH + 1);
  const state = { opened: 0, document: NONE, counted: false };

  function scan(entries: Int32Array): void {
    let { opened, document, counted } = state;
    for (let at = 0; at < entries.length; at++) {
      const id = idOf(entries[at]);
      const tag = tagOf(entries[at]);
      if (tag === Tag.link) continue;
      const before = opened;
      opened = 0;
      if (tag === Tag.document) {
        counted = anchors.hasLinks(++document);
        if (id !== NONE) articles[document] = entities.find(vocabulary.labels.at(id));
      }
      if (tag > Tag.link || id === NONE || !counted) continue;
      const word = wordOf[id];
      for (let index = 0; index <= before; index++) {
        if (index < before && !sieve.mayExtend(open[index], word)) continue;
        const phrase = index < before ? phrases.extend(open[index], word) : firstOf[id];
        if (phrase === NO_PHRASE) continue;
        open[opened++] = phrase;
        if (lastSeen[phrase] !== document) seen[phrase]++;
        lastSeen[phrase] = document;
      }
    }
    Object.assign(state, { opened, document, counted });
  }
  for (const { entries, fraction } of tape.replay()) {
    scan(entries);
    await job.step("counting phrases", fraction);
  }
  return { seen, articles };
}
