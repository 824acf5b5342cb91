// The tagger mistakes nouns, adjectives and verbs for each other. In some places only one of them can stand.
import { isNoun, isParticiple, isVerb, POSSESSIVE, type Word } from "./words.js";

const ARTICLE = /^(a|an|the)$/;
const GRADED = /^(same|other|others|latter|former|first|second|third|last|best|most|few|.*est)$/;
/** Pronouns and adverbs that the tagger may take for nouns. */
const PRONOUN = /^(none|yours|ours|theirs|i['’]m|(some|any|every)(one|body|thing))$/;
const ADVERB = /^(alot|(full|part)-time|btw|etc\.?)$/;
const CAPITALIZED = /^\p{Lu}\p{Ll}/u;

const opensPhrase = (word?: Word) => ARTICLE.test(word?.lower ?? "") || POSSESSIVE.test(word?.lower ?? "");
const continuesPhrase = (word?: Word) => isNoun(word) || word?.tag === "ADJ" || word?.tag === "NUM";

/** Whether an adjective is one of several, as in "a red and white flag". */
function isListed([, link, other]: Word[]): boolean {
  return /^(,|and|or)$/.test(link?.lower) && (other?.tag === "ADJ" || (other && isParticiple(other)));
}

/** What a word that was taken for a verb or an adjective is, where a determiner still waits for its noun. */
function tagInPhrase(words: Word[]): string {
  const [word, next] = words;
  if (continuesPhrase(next)) return "ADJ";
  const describes = word.tag === "ADJ" && (GRADED.test(word.lower) || next?.tag === "VERB" || isListed(words));
  return describes ? "ADJ" : "NOUN";
}

function restoreNominals(words: Word[]): void {
  let isOpen = false;
  words.forEach((word, at) => {
    const [before, next] = [words[at - 1], words[at + 1]];
    // A capital within a sentence marks a name: "Taj Express Road".
    const isInName =
      before?.tag === "PROPN" || (before && (before.tag !== "PUNCT" || before.text === ",") && next?.tag === "PROPN");
    if (word.tag === "VERB" && CAPITALIZED.test(word.text) && isInName) word.tag = "PROPN";
    // "their heads", "a secret", "your prompt reply"
    else if (isOpen && (word.tag === "ADJ" || word.tag === "VERB")) word.tag = tagInPhrase(words.slice(at, at + 3));
    // "a sort of enlightened interest"
    else if (before?.tag === "ADP" && word.tag === "VERB" && word.lower.endsWith("ed") && isNoun(next))
      word.tag = "ADJ";
    // "they have growing debts"
    else if (before?.lemma === "have" && word.tag === "VERB" && word.lower.endsWith("ing") && continuesPhrase(next))
      word.tag = "ADJ";
    // "the street fighting has ended"
    else if (word.tag === "VERB" && word.lower.endsWith("ing") && isNoun(before) && next?.tag === "AUX")
      word.tag = "NOUN";
    isOpen = opensPhrase(word) || (isOpen && (word.tag === "ADJ" || (word.tag === "ADV" && opensPhrase(before))));
  });
}

/** "members who favor a law", "cabs that ferry passengers", but not "told members that ferry passengers wait". */
function followsRelative(words: Word[], at: number): boolean {
  const [noun, relative, next] = [words[at - 2], words[at - 1], words[at + 1]];
  if (!/^(who|which|that)$/.test(relative?.lower) || !(isNoun(noun) || noun?.text === ",")) return false;
  if (opensPhrase(next)) return true;
  let end = at + 1;
  while (continuesPhrase(words[end])) end++;
  const agrees = noun.lower.endsWith("s") !== words[at].lower.endsWith("s");
  return end > at + 1 && (relative.lower !== "that" || (agrees && !isVerb(words[end])));
}

/** Corrects tags in place. `lemmaOf` gives the dictionary form of a word that can be a verb. */
export function retag(words: Word[], lemmaOf: (word: string) => string | undefined): void {
  words.forEach((word, at) => {
    if (PRONOUN.test(word.lower) && !opensPhrase(words[at - 1])) word.tag = "PRON";
    const endsPhrase = !continuesPhrase(words[at + 1]);
    if (
      (ADVERB.test(word.lower) && endsPhrase) ||
      (word.lower === "right" && /^(now|away|here)$/.test(words[at + 1]?.lower))
    )
      word.tag = "ADV";
    const isDoubtful = (word.tag === "NOUN" || word.tag === "ADJ") && word.text === word.lower;
    const lemma = isDoubtful && followsRelative(words, at) ? lemmaOf(word.lower) : undefined;
    if (!lemma) return;
    Object.assign(word, { tag: "VERB", lemma });
    words[at - 1].tag = "PRON";
  });
  restoreNominals(words);
}
