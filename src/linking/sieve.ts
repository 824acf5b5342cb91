import type { Phrases } from "./dictionary.js";

/** Says of most words that they do not extend a phrase, from a table of bits that stays in the cache. */
export class Sieve {
  readonly #bits: Int32Array;
  readonly #shift: number;

  constructor({ steps }: Phrases) {
    this.#shift = Math.max(1, Math.clz32(8 * steps.size + 32));
    this.#bits = new Int32Array(2 ** (27 - this.#shift));
    for (let id = 0; id < steps.size; id++) {
      const bit = this.#bitOf(steps.first(id) - 1, steps.second(id));
      this.#bits[bit >> 5] |= 1 << bit;
    }
  }

  mayExtend(phrase: number, word: number): boolean {
    const bit = this.#bitOf(phrase, word);
    return (this.#bits[bit >> 5] & (1 << bit)) !== 0;
  }

  #bitOf(phrase: number, word: number): number {
    return (Math.imul(phrase, 0x9e3779b9) + Math.imul(word, 0x735a2d97)) >>> this.#shift;
  }
}
