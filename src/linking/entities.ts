import { type Dictionary, NO_ARTICLE } from "./dictionary.js";

/** How many of the articles that link to an entity stand for them all. */
const MOST_SOURCES = 128;
/** An article counts as if it had this many more links, so that a stub does not match everything. */
const LEAST_LINKS = 20;

/** What the dictionary's examples say of each entity, whichever phrase names it. */
export class Entities {
  /** How many links lead to each. */
  readonly links: Uint32Array;
  /** The distinct articles that link to entity e are `sources` from `sourceStarts[e]` up to `sourceStarts[e + 1]`. */
  readonly sourceStarts: Uint32Array;
  readonly sources: Uint32Array;
  /** How many entities each one's article links to, and one over the root of that. */
  readonly outgoing: Uint32Array;
  readonly shortness: Float32Array;
  readonly articleCount: number;
  /** Scratch space, which is zero between passages. */
  readonly overlaps: Float64Array;

  constructor(dictionary: Dictionary) {
    const { targets, counts, exampleStarts, articles } = dictionary;
    const { size } = dictionary.entities;
    // Each entity's senses are chained, from its place in `firsts`.
    const firsts = new Int32Array(size).fill(-1);
    const nexts = new Int32Array(targets.length);
    this.links = new Uint32Array(size);
    for (let sense = 0; sense < targets.length; sense++) {
      this.links[targets[sense]] += counts[sense];
      nexts[sense] = firsts[targets[sense]];
      firsts[targets[sense]] = sense;
    }
    const sources = new Uint32Array(articles.length);
    const starts = (this.sourceStarts = new Uint32Array(size + 1));
    const outgoing = (this.outgoing = new Uint32Array(size));
    const lastTarget = new Int32Array(size).fill(-1);
    for (let entity = 0; entity < size; entity++) {
      const start = starts[entity];
      let found = 0;
      for (let sense = firsts[entity]; sense >= 0; sense = nexts[sense]) {
        for (let at = exampleStarts[sense]; at < exampleStarts[sense + 1]; at++) {
          const article = articles[at];
          if (article === NO_ARTICLE || lastTarget[article] === entity) continue;
          lastTarget[article] = entity;
          outgoing[article]++;
          sources[start + found++] = article;
        }
      }
      const kept = Math.min(found, MOST_SOURCES);
      for (let at = 0; kept < found && at < kept; at++)
        sources[start + at] = sources[start + Math.floor((at * found) / kept)];
      starts[entity + 1] = start + kept;
    }
    this.sources = sources.slice(0, starts[size]);
    this.shortness = new Float32Array(size).map((_, id) => 1 / Math.sqrt(LEAST_LINKS + outgoing[id]));
    this.articleCount = outgoing.reduce((count, each) => count + +(each > 0), 0);
    this.overlaps = new Float64Array(size);
  }
}
