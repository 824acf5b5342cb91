// From a passage to its links: find the mentions, weigh their candidates, choose one, and say how sure that is.
import { Coherence, type Voter, voterOf } from "./coherence.js";
import type { Described } from "./entries.js";
import { contextEvidence, type Neighbor, spellingEvidence } from "./evidence.js";
import type { Knowledge } from "./knowledge.js";
import {
  findMentions,
  givenMention,
  isPartOfName,
  isProperName,
  linkProbability,
  type Mention,
  promiseOf,
} from "./mentions.js";
import { type Evidence, type Network, softmax } from "./network.js";
import { type Cut, Passage } from "./passage.js";
import { readTitle } from "./titles.js";
import type { Networks } from "./weights.js";

const MANY_ARTICLES = 500;
const NEIGHBORING_MENTIONS = 4;
/** Over half of all found phrases promise less than this. They are no context for others, and hardly ever score well. */
const LEAST_PROMISE = 0.1;
/** A found phrase is weighed only if it promises this share of the threshold, or `LEAST_PROMISE`. */
const SHARE_OF_THRESHOLD = 0.4;

export interface Weighed {
  passage: Passage;
  mention: Mention;
  /** At least one, and the evidence for each. */
  candidates: Described[];
  evidence: Evidence[];
}

export interface Decision {
  mention: Mention;
  entity: number;
  score: number;
}

/** A passage's mentions that have candidates, in order, and which of them are the others' context. */
function gather(knowledge: Knowledge, passage: Passage, cut: Cut, leastPromise: number) {
  const { dictionary, entries } = knowledge;
  const all = (cut.given ?? [])
    .map((span) => ({ mention: givenMention(dictionary, passage, cut.extended, span), asked: true, trust: 1 }))
    .filter(({ mention }) => entries.of(mention.phrase).candidates.length > 0);
  const taken = new Uint8Array(passage.ids.length);
  for (const { mention } of all) taken.fill(1, mention.from, mention.to);
  for (const mention of findMentions(knowledge, passage, cut.given ? LEAST_PROMISE : leastPromise)) {
    if (taken[mention.from] || taken[mention.to - 1]) continue;
    const promise = promiseOf(dictionary, passage, mention);
    all.push({ mention, asked: !cut.given, trust: promise >= LEAST_PROMISE ? Math.min(1, promise) : 0 });
  }
  const voters = new Map<number, Voter>();
  for (const { mention, trust } of all) {
    if (trust > 0 && !voters.has(mention.phrase))
      voters.set(mention.phrase, voterOf(entries.of(mention.phrase), trust));
  }
  return { all: all.sort((a, b) => a.mention.start - b.mention.start), voters };
}

/** The voters just before `before` and from `after` on, less the mention's own. */
function neighborsAmong(speakers: Voter[], own: Voter, before: number, after: number): Neighbor[] {
  const neighbors: Neighbor[] = [];
  for (let step = 0; step < NEIGHBORING_MENTIONS; step++) {
    const nearness = 1 / Math.sqrt(step + 1);
    for (const at of [before - 1 - step, after + step]) {
      if (at >= 0 && at < speakers.length && speakers[at] !== own) neighbors.push({ voter: speakers[at], nearness });
    }
  }
  return neighbors;
}

/**
 * Calls back with the given mentions that have candidates, or else the found ones of at least this promise. Promising
 * found ones are context either way.
 */
export function weighMentions(knowledge: Knowledge, cut: Cut, leastPromise: number, visit: (weighed: Weighed) => void) {
  const { entries, contexts } = knowledge;
  if (cut.given?.length === 0) return;
  const passage = new Passage(cut.text, knowledge.lookUp);
  const { all, voters } = gather(knowledge, passage, cut, leastPromise);
  const speakers = all.filter(({ trust }) => trust > 0).map(({ mention }) => voters.get(mention.phrase)!);
  passage.sumAll(contexts, contexts.sums.topic);
  const coherence = new Coherence(knowledge, [...voters.values()], passage.ids.length);
  function weighPhrase(phrase: number) {
    const voter = voters.get(phrase) ?? voterOf(entries.of(phrase), 0);
    const titles = voter.entry.candidates.map((candidate) => readTitle(contexts, passage, candidate));
    return { voter, titles, shared: coherence.evidenceOf(voter) };
  }
  const byPhrase = new Map<number, ReturnType<typeof weighPhrase>>();
  try {
    let spoken = 0;
    for (const { mention, asked, trust } of all) {
      const before = trust > 0 ? spoken++ : spoken;
      if (!asked) continue;
      const { voter, titles, shared } = byPhrase.getOrInsertComputed(mention.phrase, weighPhrase);
      const { candidates } = voter.entry;
      const others = neighborsAmong(speakers, voter, before, spoken);
      const spelling = spellingEvidence(knowledge, passage, mention, candidates);
      const context = contextEvidence(knowledge, passage, mention, candidates, titles, others);
      const evidence = candidates.map((each, at) => [
        each.evidence,
        shared[at],
        titles[at].evidence,
        spelling[at],
        context[at],
      ]);
      visit({ passage, mention, candidates, evidence });
    }
  } finally {
    coherence.end();
  }
}

/** The best candidate, and the evidence that it is right and not merely the best. */
export function choose({ dictionary }: Knowledge, weighed: Weighed, network: Network) {
  const { passage, mention, candidates, evidence } = weighed;
  const chances = candidates.length === 1 ? [1] : softmax(evidence.map(network));
  const best = chances.indexOf(Math.max(...chances));
  const own = {
    chance: Math.log(chances[best]),
    linkProbability: Math.log(linkProbability(dictionary, mention.phrase)),
    documents: Math.log(1 + dictionary.seen[mention.phrase]),
    oneWord: +(mention.to - mention.from === 1),
    properName: +isProperName(passage, mention),
    partOfName: +isPartOfName(passage, mention),
  };
  return { entity: candidates[best].entity, chance: chances[best], confidence: [own, ...evidence[best]] };
}

export function decide(knowledge: Knowledge, cut: Cut, networks: Networks, threshold: number): Decision[] {
  const decisions: Decision[] = [];
  // The weights learnt to doubt what thousands of articles link only once. In a few articles, once is all that there is.
  const { articleCount } = knowledge.entities;
  const smallness = articleCount > 0 ? Math.max(0, 1 - articleCount / MANY_ARTICLES) : 0;
  weighMentions(knowledge, cut, Math.min(LEAST_PROMISE, SHARE_OF_THRESHOLD * threshold), (weighed) => {
    const { entity, chance, confidence } = choose(knowledge, weighed, networks.candidates);
    const learnt = 1 / (1 + Math.exp(-networks[cut.given ? "given" : "found"](confidence)));
    const counted = chance * (cut.given ? 1 : linkProbability(knowledge.dictionary, weighed.mention.phrase));
    const score = learnt + smallness * (counted - learnt);
    if (score >= threshold) decisions.push({ mention: weighed.mention, entity, score });
  });
  return decisions;
}
