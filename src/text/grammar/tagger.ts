// English text as sentences of tagged words. The only file that knows wink-nlp.
import english from "wink-eng-lite-web-model";
import winkNLP, { type ItsFunction } from "wink-nlp";

export interface Word {
  text: string;
  /** In lower case, with contractions spelt out. */
  lower: string;
  /** A part of speech of Universal Dependencies. */
  tag: string;
  /** Of a verb, its dictionary form. */
  lemma: string;
}

export interface Sentence {
  text: string;
  words: Word[];
}

/** No word is this long, and the tokenizer takes quadratic time on what is. */
const NO_WORD = /\S{100,}/g;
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

/** A tagger remembers each new word, so it grows with what it reads and may split later text differently. */
export class Tagger {
  readonly #nlp = winkNLP(model, ["sbd", "pos"]);

  *sentences(paragraph: string): Generator<Sentence> {
    const { its } = this.#nlp;
    const document = this.#nlp.readDoc(paragraph.replace(NO_WORD, "…").replace(/\s+/g, " ").trim().normalize());
    const tokens = document.tokens();
    const [texts, lowers, tags, spaces] = [its.value, its.normal, its.pos, its.precedingSpaces].map(
      (property) => tokens.out(property as ItsFunction<string>) as string[],
    );
    const wordAt = (at: number): Word => {
      const lemma = tags[at] === "VERB" || tags[at] === "AUX" ? tokens.itemAt(at).out(its.lemma as never) : lowers[at];
      return { text: texts[at], lower: lowers[at], tag: tags[at], lemma: String(lemma) };
    };
    if (texts.length === 0) return;
    for (const [first, last] of document.sentences().out(its.span as never) as unknown as number[][]) {
      const words: Word[] = [];
      let text = "";
      for (let at = first; at <= last; at++) text += spaces[at] + texts[at];
      for (let at = first; at <= last; at++) {
        const isJoined = texts[at] === "-" && at > first && at < last && !spaces[at] && !spaces[at + 1];
        words.push(isJoined ? hyphenate(words.pop()!, wordAt(++at)) : wordAt(at));
      }
      // A capital that only starts the sentence makes no name of a known word.
      const [opening, next] = words;
      if (opening?.tag === "PROPN" && next?.tag !== "PROPN" && /^.\p{Ll}+$/u.test(opening.text)) {
        if (document.isOOV(opening.text) && !document.isOOV(opening.lower)) opening.tag = "NOUN";
      }
      yield { text: text.trim(), words };
    }
  }
}
