// English text as sentences of tagged words. The only file that knows wink-nlp.
import english from "wink-eng-lite-web-model";
import winkNLP, { type ItsFunction } from "wink-nlp";
import { retag } from "./retag.js";
import { isGenitive, isNoun, type Word } from "./words.js";

export interface Sentence {
  text: string;
  /** Without quotation marks. */
  words: Word[];
}

/** No word is this long, and the tokenizer takes quadratic time on what is. */
const NO_WORD = /\S{100,}/g;
const QUOTE = /^["“”'‘’`]+$/;
const COMMON_ENDING = /(s|ion|ity|ism|ment|ing|[ae]nc[ey]|ure|ogy|men|ple)$/;
/** The tokenizer ends a sentence at each dot of "Amazon.com", unless it is in a whole address. */
const DOTTED_ENDING = /^(com|org|net|edu|gov|info|io|tv|fm|uk|js)$/;
const VERB_PREFIX = /^(re|co|pre|de|out|over|under)$/;

// The model's loader of entity patterns, which go unused here, doubles their size each time that it is called.
const patterns = (english.metaCER as () => unknown)();
const model = { ...english, metaCER: () => patterns };

/** `well`, `-` and `known` as one word. */
function hyphenate(first: Word, last: Word): Word {
  const isKept = last.tag === "NOUN" || last.tag === "PROPN" || (last.tag === "VERB" && VERB_PREFIX.test(first.lower));
  return {
    text: `${first.text}-${last.text}`,
    lower: `${first.lower}-${last.lower}`,
    lemma: `${first.lower}-${last.lemma}`,
    tag: isKept ? last.tag : first.tag === "PROPN" && last.tag === "NUM" ? "PROPN" : "ADJ",
  };
}

/** `Amazon`, `.` and `com` as one name. */
function dotted(first: Word, last: Word): Word {
  const lower = `${first.lower}.${last.lower}`;
  return { text: `${first.text}.${last.text}`, lower, lemma: lower, tag: "PROPN" };
}

/** The first and last token of each sentence. One that would end at a dot within a name goes on. */
function joinSpans(spans: number[][], isNameDot: (at: number) => boolean): number[][] {
  const joined: number[][] = [];
  for (const [first, last] of spans) joined.push([isNameDot(first - 1) ? joined.pop()![0] : first, last]);
  return joined;
}

/** A short verb doubles its last letter before an ending, so "spared" is of "spare", which the model takes for "spar". */
function withSilentE(lemma: string, word: string): string {
  const isShort = /^[^aeiou]*[aeiou][^aeiouwxy]$/.test(lemma);
  return isShort && (word === `${lemma}ed` || word === `${lemma}ing`) ? `${lemma}e` : lemma;
}

/** A tagger remembers each new word, so it grows with what it reads and may split later text differently. */
export class Tagger {
  readonly #nlp = winkNLP(model, ["sbd", "pos"]);

  /** The word's dictionary form, if the model knows it and takes it for a verb where one is expected. */
  readonly #verbLemma = (word: string): string | undefined => {
    const { its } = this.#nlp;
    const document = this.#nlp.readDoc(`${/(s|ed)$/.test(word) ? "It" : "They will"} ${word} the rest`);
    const token = document.tokens().itemAt(document.tokens().length() - 3);
    const isVerb = token.out() === word && token.out(its.pos) === "VERB" && !document.isOOV(word);
    return isVerb ? withSilentE(String(token.out(its.lemma as never)), word) : undefined;
  };

  *sentences(paragraph: string): Generator<Sentence> {
    const { its } = this.#nlp;
    const document = this.#nlp.readDoc(paragraph.replace(NO_WORD, "…").replace(/\s+/g, " ").trim().normalize());
    const tokens = document.tokens();
    const [texts, lowers, tags, spaces] = [its.value, its.normal, its.pos, its.precedingSpaces].map(
      (property) => tokens.out(property as ItsFunction<string>) as string[],
    );
    const wordAt = (at: number): Word => {
      const lemma = tags[at] === "VERB" || tags[at] === "AUX" ? tokens.itemAt(at).out(its.lemma as never) : lowers[at];
      return { text: texts[at], lower: lowers[at], tag: tags[at], lemma: withSilentE(String(lemma), lowers[at]) };
    };
    if (texts.length === 0) return;
    const names = new Set(texts.filter((_, at) => tags[at] === "PROPN" && /^[\p{Ll},]/u.test(texts[at - 1] ?? "")));
    const seen = new Set(texts);
    // A capital that only starts a sentence makes no name of a known word, but many surnames are known words too.
    const isCommon = ({ text, lower }: Word) =>
      (seen.has(lower) || COMMON_ENDING.test(lower)) && document.isOOV(text) && !document.isOOV(lower);
    const isWithin = (at: number) => at > 0 && spaces[at] === "" && spaces[at + 1] === "";
    const isNameDot = (at: number): boolean =>
      texts[at] === "." && isWithin(at) && (DOTTED_ENDING.test(texts[at + 1]) || isNameDot(at + 2));
    const spans = document.sentences().out(its.span as never) as unknown as number[][];
    for (const [first, last] of joinSpans(spans, isNameDot)) {
      const words: Word[] = [];
      let text = "";
      for (let at = first; at <= last; at++) text += spaces[at] + texts[at];
      for (let at = first; at <= last; at++) {
        const join = texts[at] === "-" && isWithin(at) ? hyphenate : isNameDot(at) && dotted;
        words.push(join && at > first && at < last ? join(words.pop()!, wordAt(++at)) : wordAt(at));
      }
      const [opening, next] = words;
      if (isNoun(opening) && next?.tag !== "PROPN" && /^\p{Lu}\p{Ll}+$/u.test(opening.text)) {
        if (names.has(opening.text)) opening.tag = "PROPN";
        else if (isCommon(opening)) opening.tag = "NOUN";
      }
      const unquoted = words.filter((word) => isGenitive(word) || !QUOTE.test(word.text));
      retag(unquoted, this.#verbLemma);
      yield { text: text.trim(), words: unquoted };
    }
  }
}
