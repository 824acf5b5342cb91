// Tagged words as a flat row of noun phrases, verb groups and the words between them.
import { isGenitive, isNoun, isParticiple, POSSESSIVE, type Word } from "./words.js";

export interface NounPhrase {
  kind: "noun";
  /** The head noun in lower case, or a name with `_` between its words. Absent for a pronoun or a bare number. */
  label?: string;
  /** The last word, in lower case. */
  word: string;
  /** The first word, in lower case. */
  opening: string;
  isPronoun: boolean;
  hasDeterminer: boolean;
  isName: boolean;
  /** Whether another noun or an adjective comes before the last word. */
  isModified: boolean;
  /** Whether the word before the last is an adjective. */
  isDescribed: boolean;
  /** Whether it says when, as "last week" does. */
  isTime: boolean;
  isNegated: boolean;
}

export interface VerbGroup {
  kind: "verb";
  word: string;
  lemma: string;
  /** `bare` follows `to`, and `participle` is a form such as "taking" or "taken" with no auxiliary. */
  form: "finite" | "bare" | "participle";
  hasAuxiliary: boolean;
  /** False for a passive and for a copula. */
  isActive: boolean;
  isPassive: boolean;
  isNegated: boolean;
}

export interface Link {
  kind: "preposition" | "subordinator" | "and" | "relative" | "comma" | "adverb" | "adjective" | "other";
  word: string;
}

export type Phrase = NounPhrase | VerbGroup | Link;

const NEGATION = /^(not|never|no|none|neither|nor|nobody|nothing|cannot|hardly|scarcely|barely|rarely|seldom)$/;
const DAY = /^(today|yesterday|tomorrow|tonight|overnight|(mon|tues|wednes|thurs|fri|satur|sun)day)$/;
const PERIOD = /^(morning|afternoon|evening|night|day|week|weekend|month|year|season|time)$/;
const WHICH = /^(this|that|last|next|each|every|all|following|previous)$/;
const RELATIVE = /^(who|which|that)$/;
const SUBORDINATOR = /^(that|if|because|while|when|although|though|whether|where|unless|whereas|how|why|so|once)$/;
/** Forms of verbs that serve as prepositions. */
const DEVERBAL = /^(including|regarding|concerning|excluding|barring|pending)$/;
/** Past participles that are not also past tenses. */
const PARTICIPLE_ONLY = /(wn|orn|en|done|gone|begun|sung|sunk|drunk)$/;
/** What a label may be. It starts with no sign that a spreadsheet takes for a formula. */
const LABEL = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}.&'’_-]*$/u;

const isDeterminer = (word?: Word) => word?.tag === "DET" || POSSESSIVE.test(word?.lower ?? "");

/** Where the noun phrase that starts at `start` ends, which is `start` if there is none. */
function nounPhraseEnd(words: Word[], start: number): number {
  let end = start;
  for (let at = start; at < words.length; at++) {
    const [before, word, next] = [at > start ? words[at - 1] : undefined, words[at], words[at + 1]];
    if (isNoun(before) && DAY.test(word.lower)) break;
    if (isNoun(word)) end = at + 1;
    else if (isNoun(before)) {
      // A number before a singular counts nothing: "the type 5 engine".
      const isName =
        word.tag === "NUM" && !/^(1|one)$/.test(word.lower) && next?.tag === "NOUN" && !next.lower.endsWith("s");
      const goesOn =
        isGenitive(word) ||
        (isName && !isNoun(words[at + 2])) ||
        (before!.tag === "PROPN" && /^(ADJ|NUM)$/.test(word.tag) && isNoun(next));
      if (!goesOn) break;
    } else if (isDeterminer(word)) {
      if (before && !isDeterminer(before) && !/^(such|many)$/.test(before.lower)) break;
    } else if (word.tag === "NUM" || /^[$£€]$/.test(word.text)) end = at + 1;
    else if (word.tag !== "ADJ") {
      const grades = word.tag === "ADV" && (next?.tag === "ADJ" || (before && next && isParticiple(next)));
      const lists = before?.tag === "ADJ" && (word.tag === "CCONJ" || word.text === ",") && next?.tag === "ADJ";
      const describes = before && before.tag !== "NUM" && isParticiple(word) && (isNoun(next) || next?.tag === "ADJ");
      if (!grades && !lists && !describes) break;
    }
  }
  return end;
}

function toNounPhrase(words: Word[]): NounPhrase {
  const head = words.at(-1)!;
  let first = words.length - 1;
  while (head.tag === "PROPN" && words[first - 1]?.tag === "PROPN") first--;
  const name = words.slice(first).map(({ text }) => text);
  const label = head.tag === "PROPN" ? name.join("_") : head.text.toLowerCase();
  return {
    kind: "noun",
    label: isNoun(head) && LABEL.test(label) ? label : undefined,
    word: head.lower,
    opening: words[0].lower,
    hasDeterminer: isDeterminer(words[0]),
    isName: head.tag === "PROPN",
    isModified: isNoun(words.at(-2)) || words.at(-2)?.tag === "ADJ",
    isDescribed: words.at(-2)?.tag === "ADJ",
    isPronoun: head.tag === "PRON" || head.tag === "DET",
    isTime:
      DAY.test(head.lower) ||
      (PERIOD.test(head.lower) && (WHICH.test(words[0].lower) || WHICH.test(words.at(-2)?.lower ?? ""))),
    isNegated: words.some(({ lower }) => NEGATION.test(lower)),
  };
}

/** Where the verb group that starts at `start` ends, which is `start` if there is none. */
function verbGroupEnd(words: Word[], start: number): number {
  let end = start;
  for (let at = start; at < words.length; at++) {
    const { tag, lower } = words[at];
    if (DEVERBAL.test(lower)) break;
    if (tag === "VERB" || tag === "AUX") end = at + 1;
    else if (tag !== "ADV" && lower !== "not" && !(lower === "to" && at === start)) break;
    if (tag === "VERB" && !/^(have|do|be)$/.test(words[at].lemma)) break;
    if (at > start && words[start].lower === "to" && words[at].tag === "ADP") break;
  }
  return end;
}

function toVerbGroup(words: Word[], next?: Word): VerbGroup {
  const { lower: word, lemma, tag } = words.at(-1)!;
  const auxiliary = words.slice(0, -1).findLast(({ tag }) => tag === "AUX" || tag === "VERB");
  const isProgressive = word.endsWith("ing") && word !== lemma;
  const isPassive = lemma !== "be" && auxiliary?.lemma === "be" && !isProgressive;
  const isFinite = auxiliary || word === lemma || !(isProgressive || PARTICIPLE_ONLY.test(word));
  return {
    kind: "verb",
    word,
    // Only a verb with an object matters here, and that one is not the past of "lie".
    lemma: word === "lay" ? word : lemma,
    form: words[0].lower === "to" ? "bare" : isFinite ? "finite" : "participle",
    hasAuxiliary: auxiliary !== undefined || tag === "AUX",
    isActive: (tag === "VERB" || lemma === "have" || lemma === "do") && lemma !== "be" && !isPassive,
    isPassive,
    isNegated: [...words, next].some((each) => NEGATION.test(each?.lower ?? "")),
  };
}

function linkKind({ tag, lower }: Word, before?: Phrase): Link["kind"] {
  if (RELATIVE.test(lower) && (lower !== "that" || before?.kind === "noun")) return "relative";
  if (tag === "SCONJ" || SUBORDINATOR.test(lower)) return "subordinator";
  if (tag === "ADP" || lower === "to" || DEVERBAL.test(lower)) return "preposition";
  if (tag === "CCONJ") return "and";
  if (tag === "ADJ") return "adjective";
  return lower === "," ? "comma" : tag === "ADV" ? "adverb" : "other";
}

export function toPhrases(words: Word[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (let at = 0, end; at < words.length; at = end) {
    const word = words[at];
    const kind = linkKind(word, phrases.at(-1));
    if (kind !== "relative" && (end = nounPhraseEnd(words, at)) > at) phrases.push(toNounPhrase(words.slice(at, end)));
    else if (kind !== "subordinator" && (end = verbGroupEnd(words, at)) > at) {
      phrases.push(toVerbGroup(words.slice(at, end), words[end]));
    } else {
      const isPronoun = kind === "other" && (word.tag === "PRON" || word.tag === "DET");
      phrases.push(isPronoun ? toNounPhrase([word]) : { kind, word: word.lower });
      end = at + 1;
    }
  }
  return phrases;
}
