// How well a candidate goes with the passage's other entities: by their vectors, and by the articles that link to both.
import { NO_ARTICLE } from "./dictionary.js";
import type { Described, Entry } from "./entries.js";
import type { Knowledge } from "./knowledge.js";

/** A candidate with a smaller prior says nothing of what the passage is about. */
const LEAST_VOTE = 0.1;
/** An overlap below this is as good as none. */
const LEAST_OVERLAP = 0.003;

/** One of a passage's distinct phrases. It votes for its likely entities once, however often it comes. */
export interface Voter {
  entry: Entry;
  /** How sure it is that the phrase names anything. At 0 it has no say. */
  trust: number;
  votes: Described[];
}

export const voterOf = (entry: Entry, trust: number): Voter => ({
  entry,
  trust,
  votes: trust > 0 ? entry.candidates.filter(({ prior }) => prior >= LEAST_VOTE) : [],
});

/** Uses the scratch space of `knowledge`, so only one is in use at a time. Call `end` to clear that. */
export class Coherence {
  /** The votes for each entity, and for each pattern of title. */
  readonly #votes = new Map<number, number>();
  readonly #patterns = new Map<number, number>();
  #length = 1;

  constructor(
    private readonly knowledge: Knowledge,
    voters: readonly Voter[],
    /** The passage's. A sentence has far less of this evidence than an article, and what it has is worth more. */
    private readonly words: number,
  ) {
    const { contexts } = knowledge;
    contexts.clear(contexts.sums.entities);
    for (const voter of voters) {
      for (const { entity, row, prior } of voter.votes) {
        const weight = voter.trust * prior;
        contexts.add(contexts.sums.entities, row, weight);
        this.#votes.set(entity, (this.#votes.get(entity) ?? 0) + weight);
        this.#length += (weight * this.#rarity(entity)) ** 2;
      }
      for (const [pattern, weight] of voter.entry.patterns) {
        this.#patterns.set(pattern, (this.#patterns.get(pattern) ?? 0) + voter.trust * weight);
      }
      this.#addOverlaps(voter, 1);
    }
    this.#length = Math.sqrt(this.#length);
  }

  end(): void {
    const { sources, sourceStarts, overlaps } = this.knowledge.entities;
    for (const entity of this.#votes.keys()) {
      for (let at = sourceStarts[entity]; at < sourceStarts[entity + 1]; at++) overlaps[sources[at]] = 0;
    }
  }

  /** What speaks for each of a voter's candidates, less its own votes. */
  evidenceOf(voter: Voter): Record<string, number>[] {
    const { contexts } = this.knowledge;
    const { entities: all, others } = contexts.sums;
    contexts.copy(all, others);
    for (const { row, prior } of voter.votes) contexts.add(others, row, -voter.trust * prior);
    const length = Math.sqrt(1 + contexts.dot(others, others));
    this.#addOverlaps(voter, -1);
    const evidence = voter.entry.candidates.map((candidate) => this.#weigh(voter, candidate, length));
    this.#addOverlaps(voter, 1);
    return evidence;
  }

  #weigh({ trust }: Voter, { entity, row, senses, prior, pattern }: Described, length: number) {
    const { dictionary, entities, contexts } = this.knowledge;
    const { exampleStarts, articles, counts } = dictionary;
    const { sources, sourceStarts, overlaps, shortness } = entities;
    const scale = 1 / (6 * this.#length);

    // The articles in which this very phrase led to the candidate, and then all that link to it.
    let examples = 0;
    let squares = 0;
    let closest = 0;
    for (const sense of senses) {
      const weight = counts[sense] / (exampleStarts[sense + 1] - exampleStarts[sense]);
      for (let at = exampleStarts[sense]; at < exampleStarts[sense + 1]; at++) {
        const article = articles[at];
        if (article === NO_ARTICLE) continue;
        const overlap = scale * overlaps[article] * shortness[article];
        examples += weight;
        squares += weight * overlap * overlap;
        closest = Math.max(closest, overlap);
      }
    }
    let sum = 0;
    let most = 0;
    for (let at = sourceStarts[entity]; at < sourceStarts[entity + 1]; at++) {
      const overlap = scale * overlaps[sources[at]] * shortness[sources[at]];
      sum += overlap;
      most = Math.max(most, overlap);
    }
    const level = (overlap: number) => Math.log(1 + Math.max(0, overlap) / LEAST_OVERLAP);
    const own = prior >= LEAST_VOTE ? trust * prior : 0;
    return {
      words: Math.log(1 + this.words),
      topic: contexts.along(contexts.sums.topic, row),
      coherence: contexts.along(contexts.sums.others, row) / length,
      elsewhere: Math.min(1, (this.#votes.get(entity) ?? 0) - own),
      patternElsewhere: pattern ? Math.log(1 + (this.#patterns.get(pattern) ?? 0) - trust * Math.sqrt(prior)) : 0,
      exampleOverlap: level(Math.sqrt(squares / (examples || 1))),
      closestExample: level(closest),
      sourceOverlap: level(sum / (sourceStarts[entity + 1] - sourceStarts[entity] || 1)),
      closestSource: level(most),
      ownOverlap: level(scale * overlaps[entity] * shortness[entity]),
    };
  }

  #rarity(entity: number): number {
    const { links, articleCount } = this.knowledge.entities;
    return Math.log(1 + articleCount / (1 + links[entity]));
  }

  /** Credits each article with the votes for the entities that it links to, of which the rare count for more. */
  #addOverlaps({ votes, trust }: Voter, sign: number): void {
    const { sources, sourceStarts, overlaps } = this.knowledge.entities;
    for (const { entity, prior } of votes) {
      const step = sign * trust * prior * this.#rarity(entity);
      for (let at = sourceStarts[entity]; at < sourceStarts[entity + 1]; at++) overlaps[sources[at]] += step;
    }
  }
}
