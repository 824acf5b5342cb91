// Words from text. Everything that counts, looks up or links words cuts them here, so that they agree.

const OTHER = 1;
const LETTER = 2;
/** A letter of a script that is written without spaces between words. */
const UNSPACED = 3;
/** Belongs to the letter before it: a combining mark, a joiner or a soft hyphen. */
const MARK = 4;

const UNSPACED_SCRIPTS =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** Longer runs of letters are data, not words, and are passed over. */
const MAX_WORD_LENGTH = 100;

/** Each code point's class, found when it is first met. */
let classes: Uint8Array | undefined;

function classify(point: number): number {
  const character = String.fromCodePoint(point);
  if (/[\p{M}\u00ad]|\p{Join_Control}/u.test(character)) return MARK;
  if (!/[\p{L}\p{Nd}\p{Nl}]/u.test(character)) return OTHER;
  return UNSPACED_SCRIPTS.test(character) && !/\p{Nd}/u.test(character) ? UNSPACED : LETTER;
}

function classOf(point: number): number {
  return ((classes ??= new Uint8Array(0x110000))[point] ||= classify(point));
}

const isAsciiLetter = (unit: number) => ((unit | 0x20) - 0x61) >>> 0 < 26 || (unit - 0x30) >>> 0 < 10;

/**
 * A cursor over the words of a text, which allocates nothing until `word` is asked for. A word is a run of letters,
 * digits and their marks. Chinese, Japanese, Thai, Lao, Khmer and Burmese are cut into overlapping pairs of characters.
 */
export class Tokens {
  /** Where the current word lies, in UTF-16 units of the text; the end is exclusive. */
  start = 0;
  end = 0;
  /** Whether it is all ASCII letters and digits, so that setting bit 0x20 of each gives `word`. */
  ascii = true;
  #at: number;

  constructor(
    readonly text: string,
    from = 0,
    private readonly limit = text.length,
  ) {
    this.#at = from;
  }

  /** Moves to the next word, and says whether there was one. */
  next(): boolean {
    const { text, limit } = this;
    for (let at = this.#at; at < limit;) {
      const unit = text.charCodeAt(at);
      const kind = unit < 0x80 ? (isAsciiLetter(unit) ? LETTER : OTHER) : this.#classAt(at);
      if (kind === OTHER || kind === MARK) {
        at = unit < 0x80 ? at + 1 : this.#after(at);
        continue;
      }
      this.start = at;
      this.#at = at = kind === LETTER ? this.#takeWord(at) : this.#takePair(at);
      if (this.end - this.start <= MAX_WORD_LENGTH) return true;
    }
    this.#at = limit;
    return false;
  }

  /** The current word as a label: lower-case, NFC, and without invisible hyphens and trailing joiners. */
  get word(): string {
    const word = this.text.slice(this.start, this.end).toLowerCase();
    return this.ascii ? word : word.replace(/\u00ad|\p{Variation_Selector}|\p{Join_Control}+$/gu, "").normalize();
  }

  #takeWord(at: number): number {
    const { text, limit } = this;
    while (at < limit && isAsciiLetter(text.charCodeAt(at))) at++;
    const asciiEnd = at;
    if (at < limit && text.charCodeAt(at) >= 0x80) {
      for (let kind; (kind = this.#classAt(at)) === LETTER || kind === MARK;) at = this.#after(at);
    }
    this.ascii = at === asciiEnd;
    return (this.end = at);
  }

  /** Returns where the next word may start: at the second character, unless that one ends the run. */
  #takePair(at: number): number {
    const second = this.#afterMarks(at);
    this.ascii = false;
    this.end = this.#classAt(second) === UNSPACED ? this.#afterMarks(second) : second;
    return this.#classAt(this.end) === UNSPACED ? second : this.end;
  }

  #classAt(at: number): number {
    return at < this.limit ? classOf(this.text.codePointAt(at)!) : OTHER;
  }

  #after(at: number): number {
    return at + (this.text.codePointAt(at)! > 0xffff ? 2 : 1);
  }

  #afterMarks(at: number): number {
    do at = this.#after(at);
    while (this.#classAt(at) === MARK);
    return at;
  }
}

export interface Token {
  word: string;
  /** In UTF-16 units of the text; the end is exclusive. */
  start: number;
  end: number;
}

export function* tokenize(text: string): Generator<Token> {
  for (const tokens = new Tokens(text); tokens.next();) {
    yield { word: tokens.word, start: tokens.start, end: tokens.end };
  }
}

export const wordsOf = (text: string): string[] => Array.from(tokenize(text), ({ word }) => word);
