// What is known of a phrase and its candidates before any context is read.
import { wordsOf } from "../text/tokens.js";
import type { Table } from "../vectors/table.js";
import { type Dictionary, NO_ARTICLE, shortTitle, titleText } from "./dictionary.js";
import type { Entities } from "./entities.js";
import { type Candidate, candidatesOf } from "./mentions.js";
import { formOf } from "./spelling.js";

/** How many candidates are kept for the phrases that come again. */
const MOST_CACHED = 2 ** 17;

export interface Entry {
  candidates: Described[];
  /** For each of their patterns, the sum of the roots of the priors of those that have it. */
  patterns: Map<number, number>;
}

export interface Described extends Candidate {
  /** Its row in the vectors, or −1. */
  row: number;
  prior: number;
  /** `formOf` its title, and of the title's short form. */
  form: number;
  shortForm: number;
  /** The words of its title that the phrase lacks, such as `national football team`, and their rows. */
  extraWords: string[];
  extraRows: number[];
  /** A hash of those words, or 0. Neighbouring mentions often share it. */
  pattern: number;
  evidence: Record<string, number>;
}

export class Entries {
  readonly #cache = new Map<number, Entry>();
  #cached = 0;

  constructor(
    private readonly dictionary: Dictionary,
    private readonly entities: Entities,
    private readonly table: Table,
  ) {}

  of(phrase: number): Entry {
    let entry = this.#cache.get(phrase);
    if (entry) return entry;
    if (this.#cached > MOST_CACHED) {
      this.#cache.clear();
      this.#cached = 0;
    }
    this.#cache.set(phrase, (entry = this.#describe(phrase)));
    this.#cached += 1 + entry.candidates.length;
    return entry;
  }

  /** How many articles a candidate's links come from. Ten links in one article say less than one in each of ten. */
  #articlesOf({ senses }: Candidate): number {
    const { exampleStarts, articles, counts } = this.dictionary;
    let total = 0;
    for (const sense of senses) {
      const [first, end] = [exampleStarts[sense], exampleStarts[sense + 1]];
      for (let at = first; at < end; at++) {
        const repeats = at > first && articles[at] === articles[at - 1] && articles[at] !== NO_ARTICLE;
        if (!repeats) total += counts[sense] / (end - first);
      }
    }
    return total;
  }

  #describe(phrase: number): Entry {
    const { dictionary, entities, table } = this;
    const found = candidatesOf(dictionary, phrase);
    const own = dictionary.phrases.wordsOf(phrase);
    const text = own.join(" ");
    const articles = found.map((candidate) => this.#articlesOf(candidate));
    const allArticles = articles.reduce((sum, count) => sum + count, 0);
    const candidates = found.map(({ entity, senses, links: ownLinks }, at): Described => {
      const label = dictionary.entities.at(entity);
      const title = titleText(label);
      const words = wordsOf(title);
      const extraWords = words.filter((word) => !own.includes(word));
      const row = table.labels.find(label);
      const folded = words.join(" ");
      return {
        entity,
        senses,
        links: ownLinks,
        row,
        prior: (articles[at] + 0.2) / (allArticles + 0.2 * found.length),
        form: formOf(title),
        shortForm: formOf(shortTitle(title)),
        extraWords,
        extraRows: extraWords.map((word) => table.labels.find(word)),
        pattern: extraWords.length && formOf(extraWords.join(" ")) >>> 2,
        evidence: {
          bias: 1,
          links: Math.log(ownLinks + 0.2),
          articles: Math.log(articles[at] + 0.2),
          share: articles[at] / (allArticles + 1),
          allArticles: Math.log(1 + allArticles),
          rivals: Math.log(found.length),
          neverLinked: +(ownLinks === 0),
          otherLinks: Math.log(1 + entities.links[entity] - ownLinks),
          hasVector: +(row >= 0),
          hasArticle: +(entities.outgoing[entity] > 0),
          sameWords: +(folded === text),
          // As `[[protein]]s` is written.
          titleIsStem: +(folded !== text && text.startsWith(folded)),
          titleIsLonger: +(folded !== text && folded.startsWith(text)),
          bracketed: +title.endsWith(")"),
          phraseInTitle: own.filter((word) => words.includes(word)).length / own.length,
        },
      };
    });
    const patterns = new Map<number, number>();
    for (const { pattern, prior } of candidates) {
      if (pattern) patterns.set(pattern, (patterns.get(pattern) ?? 0) + Math.sqrt(prior));
    }
    return { candidates, patterns };
  }
}
