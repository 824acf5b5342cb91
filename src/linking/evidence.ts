// What speaks for each candidate of one mention: how the mention is spelt, and what stands around it.
import type { Voter } from "./coherence.js";
import type { Described } from "./entries.js";
import type { Knowledge } from "./knowledge.js";
import type { Mention } from "./mentions.js";
import type { Passage } from "./passage.js";
import { equalButCase, equalButFirstLetter, isCapitalized, neighborsOf } from "./spelling.js";

const NEIGHBORING_MENTIONS = 4;
const CLOSE_WORDS = 3;
const NEAR_WORDS = 25;

/** How many of a candidate's links were spelt like the mention, and had its neighbours. */
function countAlike({ dictionary }: Knowledge, { text, caseless }: Passage, mention: Mention, candidates: Described[]) {
  const { exampleStarts, neighbors, counts, forms } = dictionary;
  const around = neighborsOf(text, mention.start, mention.end);
  const all = { spelt: 0, loosely: 0, before: 0, after: 0 };
  const each = candidates.map(({ senses }) => {
    const own = { spelt: 0, loosely: 0, before: 0, after: 0 };
    for (const sense of senses) {
      const anyCase = caseless && equalButCase(forms[sense], mention.form);
      if (anyCase || forms[sense] === mention.form) own.spelt += counts[sense];
      if (anyCase || equalButFirstLetter(forms[sense], mention.form)) own.loosely += counts[sense];
      const weight = counts[sense] / (exampleStarts[sense + 1] - exampleStarts[sense]);
      for (let at = exampleStarts[sense]; at < exampleStarts[sense + 1]; at++) {
        const difference = neighbors[at] ^ around;
        if (difference >>> 16 === 0) own.before += weight;
        if ((difference & 0xffff) === 0) own.after += weight;
      }
    }
    all.spelt += own.spelt;
    all.loosely += own.loosely;
    all.before += own.before;
    all.after += own.after;
    return own;
  });
  return { all, each };
}

export function spellingEvidence(knowledge: Knowledge, passage: Passage, mention: Mention, candidates: Described[]) {
  const { all, each } = countAlike(knowledge, passage, mention, candidates);
  const alike = passage.caseless ? equalButCase : equalButFirstLetter;
  return candidates.map(({ prior, form, shortForm }, at) => {
    /** How much more of a count is this candidate's than its prior predicts. */
    const lift = (own: number, total: number, smoothing: number) =>
      Math.log((own / prior + smoothing) / (total + smoothing));
    const { spelt, loosely, before, after } = each[at];
    return {
      spelt: lift(spelt, all.spelt, 0.3),
      speltShare: spelt / (all.spelt + 1),
      speltLoosely: lift(loosely, all.loosely, 0.3),
      before: lift(before, all.before, 3),
      beforeShare: before / (all.before + 1),
      after: lift(after, all.after, 3),
      afterShare: after / (all.after + 1),
      isTitle: +alike(form, mention.form),
      isShortTitle: +alike(shortForm, mention.form),
      // Text with no case is taken to have the capitals that the phrase mostly has.
      capitalized: +isCapitalized(
        passage.caseless ? knowledge.dictionary.forms[candidates[0].senses[0]] : mention.form,
      ),
    };
  });
}

/** Whether the title's other words are around, as `Texas` may be for `Paris, Texas`. */
function titleEvidence({ contexts }: Knowledge, passage: Passage, mention: Mention, candidate: Described) {
  const { extraWords, extraRows } = candidate;
  const { title, near } = contexts.sums;
  const found = {
    extraWords: 0,
    closeWords: 0,
    nearWords: 0,
    passageWords: 0,
    repeatedWords: 0,
    titleNear: 0,
    titleTopic: 0,
  };
  if (extraWords.length === 0) return found;
  contexts.clear(title);
  let total = 0.1;
  extraWords.forEach((word, at) => {
    const weight = extraRows[at] < 0 ? 1 : Math.sqrt(contexts.wordWeights[extraRows[at]]);
    total += weight;
    contexts.add(title, extraRows[at], weight);
    const id = passage.idOf(word);
    if (id === undefined) return;
    const distance = passage.distance(id, mention.from, mention.to, NEAR_WORDS);
    found.closeWords += distance <= CLOSE_WORDS ? weight : 0;
    found.nearWords += distance <= NEAR_WORDS ? weight : 0;
    found.passageWords += weight;
    found.repeatedWords += weight * Math.log(passage.counts[id]);
  });
  contexts.normalize(title);
  found.extraWords = Math.log(1 + total);
  found.closeWords /= total;
  found.nearWords /= total;
  found.passageWords /= total;
  found.repeatedWords /= total;
  found.titleNear = contexts.dot(title, near);
  found.titleTopic = contexts.dot(title, contexts.sums.topic);
  return found;
}

/** `voters` has the voter of each of the passage's mentions, in order. This mention's is at `index`. */
export function contextEvidence(
  knowledge: Knowledge,
  passage: Passage,
  mention: Mention,
  voters: Voter[],
  index: number,
) {
  const { contexts } = knowledge;
  const { near, neighbors } = contexts.sums;
  const { candidates } = voters[index].entry;
  const anyVector = candidates.some(({ row }) => row >= 0);
  if (anyVector || candidates.some(({ pattern }) => pattern)) passage.sumNear(contexts, near, mention.from, mention.to);
  contexts.clear(neighbors);
  const others: Voter[] = [];
  for (let distance = 1; distance <= NEIGHBORING_MENTIONS; distance++) {
    for (let at = index - distance; at <= index + distance; at += 2 * distance) {
      if (at < 0 || at >= voters.length || voters[at] === voters[index]) continue;
      const { votes, trust } = voters[at];
      for (const { row, prior } of anyVector ? votes : [])
        contexts.add(neighbors, row, (trust * prior) / Math.sqrt(distance));
      others.push(voters[at]);
    }
  }
  contexts.normalize(neighbors);
  return candidates.map((candidate) => {
    const { row, pattern } = candidate;
    let patternNear = 0;
    for (const { entry, trust } of pattern ? others : []) {
      for (const other of entry.candidates)
        if (other.pattern === pattern) patternNear += trust * Math.sqrt(other.prior);
    }
    const own = { near: contexts.along(near, row), neighbors: contexts.along(neighbors, row), patternNear };
    return [own, titleEvidence(knowledge, passage, mention, candidate)];
  });
}
