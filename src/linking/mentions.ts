// Which spans of a passage may name an entity, and which entities they may name.
import { type Dictionary, NO_PHRASE } from "./dictionary.js";
import type { Knowledge } from "./knowledge.js";
import type { Passage } from "./passage.js";
import type { Span } from "./spans.js";
import { equalButCase, equalButFirstLetter, formOf, isCapitalized, MOST_PHRASE_LENGTH } from "./spelling.js";

/** Only a phrase's commonest senses are read. */
const MOST_SENSES = 48;
/** A phrase that is a link less often than this is never looked at, as `the` and `in Paris` are not. */
const LEAST_LINK_PROBABILITY = 0.01;
/** A capital that the start of a sentence does not explain makes a link this many times as likely. */
const NAME_FACTOR = 4;
/** How many marks a name may have before or after its words, as `.NET`, `Yahoo!` and `C++` have. */
const MOST_MARKS = 2;

export interface Mention extends Span {
  /** Its words in the passage: the first, and the one after the last. */
  from: number;
  to: number;
  phrase: number;
  form: number;
}

/** An entity that a phrase has named, or is the name of. */
export interface Candidate {
  entity: number;
  senses: number[];
  links: number;
}

function endOfSenses({ senseStarts }: Dictionary, phrase: number): number {
  return Math.min(senseStarts[phrase + 1], senseStarts[phrase] + MOST_SENSES);
}

/** Commonest first. */
export function candidatesOf(dictionary: Dictionary, phrase: number): Candidate[] {
  const candidates: Candidate[] = [];
  if (phrase === NO_PHRASE) return candidates;
  for (let sense = dictionary.senseStarts[phrase]; sense < endOfSenses(dictionary, phrase); sense++) {
    const entity = dictionary.targets[sense];
    let candidate = candidates.find((each) => each.entity === entity);
    if (!candidate) candidates.push((candidate = { entity, senses: [], links: 0 }));
    candidate.senses.push(sense);
    candidate.links += dictionary.counts[sense];
  }
  return candidates.sort((a, b) => b.links - a.links);
}

/** The share of the documents that hold the phrase in which it is a link, as if there were one more, half linked. */
export function linkProbability({ linked, seen }: Dictionary, phrase: number): number {
  return (linked[phrase] + 0.5) / (seen[phrase] + 1);
}

/** As `linkProbability`, but 0 for what only starts a longer phrase, or is none. */
export function foundProbability(dictionary: Dictionary, phrase: number): number {
  const { senseStarts } = dictionary;
  return phrase !== NO_PHRASE && senseStarts[phrase] < senseStarts[phrase + 1]
    ? linkProbability(dictionary, phrase)
    : 0;
}

/** How often the phrase was a link, or a name, in a spelling that is like this one. */
function countSpelt(
  dictionary: Dictionary,
  phrase: number,
  form: number,
  alike: (a: number, b: number) => boolean,
): number {
  let count = 0;
  for (let sense = dictionary.senseStarts[phrase]; sense < endOfSenses(dictionary, phrase); sense++) {
    if (alike(dictionary.forms[sense], form)) count += dictionary.counts[sense] || 0.5;
  }
  return count;
}

const isMark = (character = " ") => character !== " " && character !== "," && /[!-/:-@[-`{-~’]/.test(character);

/** The phrase at these words, with the marks around them that give its commonest spelling, if any is known. */
function spell(dictionary: Dictionary, passage: Passage, phrase: number, from: number, to: number) {
  const { text, starts, ends, caseless } = passage;
  const alike = caseless ? equalButCase : equalButFirstLetter;
  let best: Mention | undefined;
  let most = 0;
  for (let start = starts[from]; start >= starts[from] - MOST_MARKS; start--) {
    for (let end = ends[to - 1]; end <= ends[to - 1] + MOST_MARKS && end - start <= MOST_PHRASE_LENGTH; end++) {
      const form = formOf(text.slice(start, end));
      // Unlike a full stop, these are never there by chance: `C++` is not `C`, however much commoner that is.
      const count = countSpelt(dictionary, phrase, form, alike) * ("+#".includes(text[end - 1]) ? 1e6 : 1);
      if (count > most) [best, most] = [{ start, end, from, to, phrase, form }, count];
      if (!isMark(text[end])) break;
    }
    if (!isMark(text[start - 1])) break;
  }
  return best;
}

/** A mention's link probability, which a name's capital raises. */
export function promiseOf(dictionary: Dictionary, passage: Passage, mention: Mention): number {
  return linkProbability(dictionary, mention.phrase) * (isProperName(passage, mention) ? NAME_FACTOR : 1);
}

/**
 * From left to right, the longest phrases that are often enough links and are spelt as they have been. Of those, the
 * ones with enough promise.
 */
export function findMentions({ dictionary, sieve }: Knowledge, passage: Passage, leastPromise: number): Mention[] {
  const { phrases } = dictionary;
  const { words, ids, starts } = passage;
  // A lone word hides no shorter phrase, so one that cannot have the promise need not be spelt.
  const leastAlone = Math.max(LEAST_LINK_PROBABILITY, leastPromise / NAME_FACTOR);
  const mentions: Mention[] = [];
  const open: number[] = [];
  for (let from = 0, free = 0; from < ids.length; from++) {
    if (starts[from] < free) continue;
    let length = 0;
    for (let { phrase } = words[ids[from]]; phrase !== NO_PHRASE;) {
      open[length++] = phrase;
      const word = from + length < ids.length ? words[ids[from + length]].word : -1;
      phrase = sieve.mayExtend(phrase, word) ? phrases.extend(phrase, word) : NO_PHRASE;
    }
    for (; length > 0; length--) {
      const probability = length === 1 ? words[ids[from]].probability : foundProbability(dictionary, open[length - 1]);
      if (probability < (length === 1 ? leastAlone : LEAST_LINK_PROBABILITY)) continue;
      const mention = spell(dictionary, passage, open[length - 1], from, from + length);
      if (!mention || mention.start < free) continue;
      if (promiseOf(dictionary, passage, mention) >= leastPromise) mentions.push(mention);
      free = mention.end;
      break;
    }
  }
  return mentions;
}

/** A span that the user gave. `text` is the passage's, with what follows it. */
export function givenMention({ phrases }: Dictionary, passage: Passage, text: string, span: Span): Mention {
  const { start, end } = span;
  const [from, to] = passage.wordsIn(span);
  const spelling = end - start > MOST_PHRASE_LENGTH ? "" : text.slice(start, end).trim();
  return { start, end, from, to, phrase: phrases.find(spelling), form: formOf(spelling) };
}

/** Whether a mention has a capital that the start of a sentence does not explain. */
export function isProperName({ text, caseless }: Passage, { start, form }: Mention): boolean {
  return !caseless && isCapitalized(form) && !/(^|[.!?\n])[\s"“]*$/.test(text.slice(Math.max(0, start - 4), start));
}

/** Whether a capitalised mention runs on into another capitalised word, as `Paris` does in `Paris Hilton`. */
export function isPartOfName({ text, caseless }: Passage, { start, end, form }: Mention): boolean {
  if (caseless || !isCapitalized(form)) return false;
  const before = text.slice(Math.max(0, start - 24), start);
  return /^[ -]\p{Lu}/u.test(text.slice(end, end + 3)) || /[\p{L},] \p{Lu}\p{L}*\.?[ -]$/u.test(before);
}
