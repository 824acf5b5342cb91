import { withRoom } from "../core/arrays.js";
import { StringSet } from "../core/string-set.js";
import type { Tokens } from "../text/tokens.js";
import { KINDS } from "../vectors/table.js";

export const [WORD, ENTITY, CLASS, PROPERTY] = KINDS.keys();
/** A context that is summed into other labels' memories, and whose own vector is not kept. */
export const HIDDEN = 255;
/** In place of an id: the label was pruned, or is too rare. */
export const NONE = -1;

const CACHE_BITS = 17;
/** Five ASCII letters or digits fit in a word, at six bits each. */
const KEY_LETTERS = 5;

function keyOf(text: string, start: number, end: number): number {
  let key = 0;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    key = (key << 6) | (unit & (63 >> (unit >> 6)));
  }
  return key;
}

/** Every label met so far, with its kind and how often it was met. */
export class Lexicon {
  labels = new StringSet();
  counts = new Uint32Array(1024);
  kinds = new Uint8Array(1024);
  /** 1 for a label that needs no minimum count: it has an article or a fact. */
  described = new Uint8Array(1024);
  /** Recent short words, as two keys and an id. Most tokens are found here, and never become a string. */
  readonly #cache = new Int32Array(4 << CACHE_BITS);

  get size(): number {
    return this.labels.list.size;
  }

  /** Counts a label, and returns its id. */
  add(label: string, kind: number, count = 1): number {
    const fresh = this.size;
    const id = this.labels.add(label);
    if (id === fresh) {
      this.counts = withRoom(this.counts, id + 1);
      this.kinds = withRoom(this.kinds, id + 1);
      this.described = withRoom(this.described, id + 1);
      this.kinds[id] = kind;
    }
    this.count(id, count);
    return id;
  }

  count(id: number, count: number): void {
    this.counts[id] = Math.min(this.counts[id] + count, 0xffffffff);
  }

  /** Adds a label that needs no minimum count. */
  describe(label: string, kind: number, count = 1): number {
    const id = this.add(label, kind, count);
    this.described[id] = 1;
    return id;
  }

  /** Counts the cursor's current word. */
  addWord(tokens: Tokens): number {
    const { text, start, end } = tokens;
    if (!tokens.ascii || end - start > 2 * KEY_LETTERS) return this.add(tokens.word, WORD);
    const middle = Math.min(start + KEY_LETTERS, end);
    const head = keyOf(text, start, middle);
    const tail = keyOf(text, middle, end);
    const slot = 4 * (Math.imul(head ^ Math.imul(tail, 0x21f0aaad), 0x9e3779b9) >>> (32 - CACHE_BITS));
    const cache = this.#cache;
    if (cache[slot] === head && cache[slot + 1] === tail) this.count(cache[slot + 2], 1);
    else {
      cache[slot] = head;
      cache[slot + 1] = tail;
      cache[slot + 2] = this.add(tokens.word, WORD);
    }
    return cache[slot + 2];
  }

  /** Forgets all but the `most` commonest labels and the described ones. Returns each old id's new one. */
  prune(most: number): Int32Array {
    const { labels, counts, kinds, described, size } = this;
    const tooRare = counts.slice(0, size).sort()[size - most - 1];
    this.labels = new StringSet();
    this.counts = new Uint32Array(size);
    this.described = new Uint8Array(size);
    this.#cache.fill(0);
    return Int32Array.from({ length: size }, (_, old) => {
      if (counts[old] <= tooRare && !described[old]) return NONE;
      const id = this.add(labels.list.at(old), kinds[old], counts[old]);
      this.described[id] = described[old];
      return id;
    });
  }
}
