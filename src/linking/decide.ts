// From a passage to its links: find the mentions, weigh their candidates, choose one, and say how sure that is.
import { Coherence, type Voter, voterOf } from "./coherence.js";
import type { Described } from "./entries.js";
import { contextEvidence, spellingEvidence } from "./evidence.js";
import type { Knowledge } from "./knowledge.js";
import { findMentions, givenMention, isPartOfName, isProperName, linkProbability, type Mention } from "./mentions.js";
import { type Evidence, type Network, softmax } from "./network.js";
import { type Cut, Passage } from "./passage.js";
import type { Networks } from "./weights.js";

const MANY_ARTICLES = 500;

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

/** Calls back with the given mentions that have candidates, or else the found ones. Found ones are context either way. */
export function weighMentions(knowledge: Knowledge, cut: Cut, visit: (weighed: Weighed) => void): void {
  const { dictionary, entries, contexts } = knowledge;
  if (cut.given?.length === 0) return;
  const passage = new Passage(cut.text, knowledge.lookUp);
  const given = new Set(cut.given?.map((span) => givenMention(dictionary, passage, cut.extended, span)));
  const taken = new Uint8Array(passage.ids.length);
  for (const { from, to, phrase } of given) if (phrase >= 0) taken.fill(1, from, to);
  const found = findMentions(knowledge, passage).filter(({ from, to }) => !taken[from] && !taken[to - 1]);
  const byPhrase = new Map<number, Voter>();
  const mentions = [...given, ...found].filter((mention) => {
    const { phrase } = mention;
    if (byPhrase.has(phrase)) return true;
    const entry = entries.of(phrase);
    const trust = given.has(mention) ? 1 : linkProbability(dictionary, phrase);
    return entry.candidates.length > 0 && byPhrase.set(phrase, voterOf(entry, trust));
  });
  const voters = mentions.sort((a, b) => a.start - b.start).map(({ phrase }) => byPhrase.get(phrase)!);

  passage.sumAll(contexts, contexts.sums.topic);
  const coherence = new Coherence(knowledge, [...byPhrase.values()]);
  try {
    mentions.forEach((mention, index) => {
      if (cut.given && !given.has(mention)) return;
      const { candidates } = voters[index].entry;
      const shared = coherence.evidenceOf(voters[index]);
      const spelling = spellingEvidence(knowledge, passage, mention, candidates);
      const context = contextEvidence(knowledge, passage, mention, voters, index);
      const evidence = candidates.map((each, at) => [
        each.evidence,
        shared[at],
        spelling[at],
        context[at][0],
        context[at][1],
      ]);
      visit({ passage, mention, candidates, evidence });
    });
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
  // Coherence is left out: a lone sentence has so much less of it than an article that nothing in it would be linked.
  const [known, , spelling, near, title] = evidence[best];
  return { entity: candidates[best].entity, chance: chances[best], confidence: [own, known, spelling, near, title] };
}

export function decide(knowledge: Knowledge, cut: Cut, networks: Networks, threshold: number): Decision[] {
  const decisions: Decision[] = [];
  // The weights learnt to doubt what thousands of articles link only once. In a few articles, once is all that there is.
  const { articleCount } = knowledge.entities;
  const smallness = articleCount > 0 ? Math.max(0, 1 - articleCount / MANY_ARTICLES) : 0;
  weighMentions(knowledge, cut, (weighed) => {
    const { entity, chance, confidence } = choose(knowledge, weighed, networks.candidates);
    const learnt = 1 / (1 + Math.exp(-networks[cut.given ? "given" : "found"](confidence)));
    const counted = chance * (cut.given ? 1 : linkProbability(knowledge.dictionary, weighed.mention.phrase));
    const score = learnt + smallness * (counted - learnt);
    if (score >= threshold) decisions.push({ mention: weighed.mention, entity, score });
  });
  return decisions;
}
