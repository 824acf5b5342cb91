// A text is linked a passage at a time, which bounds the memory. Each passage is its own mentions' only context.
import { Tokens } from "../text/tokens.js";
import type { Contexts } from "./contexts.js";
import type { KnownWord } from "./knowledge.js";
import { checkText, checkWithin, type Span } from "./spans.js";
import { MOST_PHRASE_LENGTH } from "./spelling.js";

/** In UTF-16 units: some 10,000 words, which holds most articles whole. */
export const PASSAGE_LENGTH = 2 ** 16;
/** How many words on each side of a mention are near it. */
const NEAR_WORDS = 20;

export interface Cut {
  /** Where the passage starts in the whole text. */
  offset: number;
  text: string;
  /** The text, and enough of what follows it to finish a phrase. */
  extended: string;
  /** The given mentions that start in it, by its own offsets. */
  given?: Span[];
}

/** After a paragraph if one ends in the second half, or else a line, a sentence, a word or a character. */
function endOfPassage(text: string): number {
  const half = PASSAGE_LENGTH / 2;
  const tail = text.slice(half, PASSAGE_LENGTH);
  const mark = ["\n\n", "\n\r\n", "\n", ". ", "。", " "].find((each) => tail.includes(each));
  if (mark) return half + tail.lastIndexOf(mark) + mark.length;
  return PASSAGE_LENGTH - +(text.codePointAt(PASSAGE_LENGTH - 1)! > 0xffff);
}

/** The cuts depend on the text alone, and not on how it came in chunks. `spans` are in the order of the text. */
export async function* cutPassages(chunks: Iterable<string> | AsyncIterable<string>, spans?: readonly Span[]) {
  let held = "";
  let offset = 0;
  let next = 0;
  function cut(length: number): Cut {
    const first = next;
    while (spans && next < spans.length && spans[next].start < offset + length) next++;
    const given = spans?.slice(first, next).map(({ start, end }) => ({ start: start - offset, end: end - offset }));
    const passage = {
      offset,
      text: held.slice(0, length),
      extended: held.slice(0, length + MOST_PHRASE_LENGTH),
      given,
    };
    held = held.slice(length);
    offset += length;
    return passage;
  }
  for await (const chunk of chunks) {
    checkText(chunk);
    // Joining a long chunk whole would copy it.
    for (let at = 0; at < chunk.length; at += PASSAGE_LENGTH) {
      held += chunk.slice(at, at + PASSAGE_LENGTH);
      while (held.length > PASSAGE_LENGTH + MOST_PHRASE_LENGTH) yield cut(endOfPassage(held));
    }
  }
  checkWithin(spans ?? [], offset + held.length);
  yield cut(held.length);
}

/** A passage's words, where they lie and which rows of the vectors they have. */
export class Passage<Word extends { row: number } = KnownWord> {
  /** By distinct word: what is known of it, and how often it comes. */
  readonly words: Word[] = [];
  readonly counts: number[] = [];
  readonly #ids = new Map<string, number>();
  /** By position: which distinct word is there, where it lies, and its row. */
  readonly ids: number[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly rows: number[] = [];
  /** Text that is all in lower case, or all in capitals, says nothing by its case. */
  readonly caseless: boolean;

  constructor(
    readonly text: string,
    lookUp: (word: string) => Word,
  ) {
    for (const tokens = new Tokens(text); tokens.next();) {
      const { word } = tokens;
      let id = this.#ids.get(word);
      if (id === undefined) {
        this.#ids.set(word, (id = this.words.push(lookUp(word)) - 1));
        this.counts.push(0);
      }
      this.counts[id]++;
      this.ids.push(id);
      this.starts.push(tokens.start);
      this.ends.push(tokens.end);
      this.rows.push(this.words[id].row);
    }
    this.caseless = !/\p{Lu}/u.test(text) || !/\p{Ll}/u.test(text);
  }

  /** The words that a span touches: the first, and the one after the last. */
  wordsIn({ start, end }: Span): [from: number, to: number] {
    return [countBelow(this.ends, start + 1), countBelow(this.starts, end)];
  }

  idOf(word: string): number | undefined {
    return this.#ids.get(word);
  }

  /** How far a word is from these positions: 1 next to them, and Infinity past `most`. */
  distance(id: number, from: number, to: number, most: number): number {
    const { ids } = this;
    for (let distance = 1; distance <= most; distance++) {
      if (from >= distance && ids[from - distance] === id) return distance;
      if (to + distance <= ids.length && ids[to + distance - 1] === id) return distance;
    }
    return Infinity;
  }

  /** Makes `sum` the direction of all the words, in which repeats count for less. */
  sumAll(contexts: Contexts, sum: number): void {
    contexts.clear(sum);
    this.words.forEach(({ row }, id) => contexts.addWord(sum, row, Math.sqrt(this.counts[id])));
    contexts.normalize(sum);
  }

  /** Makes `sum` the direction of the words around these, in which the nearer count for more. */
  sumNear(contexts: Contexts, sum: number, from: number, to: number): void {
    const { rows } = this;
    contexts.clear(sum);
    for (let distance = 1; distance <= NEAR_WORDS; distance++) {
      const weight = 1 / Math.sqrt(distance);
      if (from >= distance) contexts.addWord(sum, rows[from - distance], weight);
      if (to + distance <= rows.length) contexts.addWord(sum, rows[to + distance - 1], weight);
    }
    contexts.normalize(sum);
  }
}

function countBelow(sorted: readonly number[], limit: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
