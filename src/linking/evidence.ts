// What speaks for each candidate of one mention: how the mention is spelt, and what stands around it.
import type { Voter } from "./coherence.js";
import type { Described } from "./entries.js";
import type { Knowledge } from "./knowledge.js";
import type { Mention } from "./mentions.js";
import type { Passage } from "./passage.js";
import { equalButCase, equalButFirstLetter, isCapitalized, neighborsOf } from "./spelling.js";
import { type Title, titleEvidence } from "./titles.js";

/** Another mention's voter, and how near it stands: 1 for the next. */
export interface Neighbor {
  voter: Voter;
  nearness: number;
}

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

/** What the words and the mentions around a mention say for each candidate. `titles` are the candidates'. */
export function contextEvidence(
  knowledge: Knowledge,
  passage: Passage,
  mention: Mention,
  candidates: Described[],
  titles: Title[],
  others: Neighbor[],
) {
  const { contexts } = knowledge;
  const { near, neighbors } = contexts.sums;
  const anyVector = candidates.some(({ row }) => row >= 0);
  if (anyVector || candidates.some(({ pattern }) => pattern)) passage.sumNear(contexts, near, mention.from, mention.to);
  if (anyVector) {
    contexts.clear(neighbors);
    for (const { voter, nearness } of others) {
      for (const { row, prior } of voter.votes) contexts.add(neighbors, row, voter.trust * prior * nearness);
    }
    contexts.normalize(neighbors);
  }
  return candidates.map(({ row, pattern }, at) => {
    let patternNear = 0;
    for (const { voter } of pattern ? others : [])
      patternNear += voter.trust * (voter.entry.patterns.get(pattern) ?? 0);
    const { closeWords, nearWords, titleNear } = titleEvidence(contexts, passage, mention, titles[at]);
    return {
      near: contexts.along(near, row),
      neighbors: contexts.along(neighbors, row),
      patternNear,
      closeWords,
      nearWords,
      titleNear,
    };
  });
}
