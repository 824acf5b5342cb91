// Whether the words of a candidate's title that its phrase lacks are around, as `Texas` may be for `Paris, Texas`.
import type { Contexts } from "./contexts.js";
import type { Described } from "./entries.js";
import type { Mention } from "./mentions.js";
import type { Passage } from "./passage.js";

const CLOSE_WORDS = 3;
const NEAR_WORDS = 25;

/** Those words, as one passage has them. */
export interface Title {
  /** Each word's row in the vectors, its id in the passage if it is there, and its weight. */
  words: { row: number; id: number | undefined; weight: number }[];
  /** The sum of the weights, and the length of the words' weighted sum. */
  total: number;
  length: number;
  /** What holds wherever in the passage the mention stands. */
  evidence: Record<string, number>;
}

const NO_TITLE: Title = {
  words: [],
  total: 1,
  length: 1,
  evidence: { extraWords: 0, passageWords: 0, repeatedWords: 0, titleTopic: 0 },
};

export function readTitle(contexts: Contexts, passage: Passage, { extraWords, extraRows }: Described): Title {
  if (extraWords.length === 0) return NO_TITLE;
  const { title, topic } = contexts.sums;
  contexts.clear(title);
  let total = 0.1;
  let present = 0;
  let repeated = 0;
  const words = extraRows.map((row, at) => {
    const weight = row < 0 ? 1 : Math.sqrt(contexts.wordWeights[row]);
    const id = passage.idOf(extraWords[at]);
    contexts.add(title, row, weight);
    total += weight;
    if (id !== undefined) {
      present += weight;
      repeated += weight * Math.log(passage.counts[id]);
    }
    return { row, id, weight };
  });
  const length = Math.sqrt(contexts.dot(title, title)) || 1;
  const evidence = {
    extraWords: Math.log(1 + total),
    passageWords: present / total,
    repeatedWords: repeated / total,
    titleTopic: contexts.dot(title, topic) / length,
  };
  return { words, total, length, evidence };
}

/** What holds at one mention. The `near` sum must be that mention's. */
export function titleEvidence(contexts: Contexts, passage: Passage, { from, to }: Mention, title: Title) {
  let close = 0;
  let near = 0;
  let along = 0;
  for (const { row, id, weight } of title.words) {
    along += weight * contexts.along(contexts.sums.near, row);
    const distance = id === undefined ? Infinity : passage.distance(id, from, to, NEAR_WORDS);
    if (distance <= CLOSE_WORDS) close += weight;
    if (distance <= NEAR_WORDS) near += weight;
  }
  return { closeWords: close / title.total, nearWords: near / title.total, titleNear: along / title.length };
}
