const GOLDEN = 0x9e3779b9;

/** Spreads every bit of a 32-bit word over all the others. */
export function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return (word ^ (word >>> 15)) >>> 0;
}

/**
 * A counter-based random stream, named by its keys. Work that takes its own stream, such as
 * `new Random(seed, round, batch)`, draws the same numbers on any thread and in any order.
 */
export class Random {
  #counter = 0;
  readonly #key: number;

  constructor(...keys: number[]) {
    let key = 0;
    for (const part of keys) {
      key = mix((key ^ part) + GOLDEN);
      this.#counter = mix(this.#counter + key + Math.floor(part / 2 ** 32)) | 0;
    }
    this.#key = key | 0;
  }

  /** 32 random bits. */
  word(): number {
    this.#counter = (this.#counter + GOLDEN) | 0;
    return mix(mix(this.#counter) ^ this.#key);
  }

  /** Uniform in [0, 1). */
  fraction(): number {
    return this.word() / 2 ** 32;
  }

  /** Uniform among 0 … limit − 1. */
  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }
}
