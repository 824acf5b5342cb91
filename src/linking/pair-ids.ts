import { withRoom } from "../core/arrays.js";
import { mix } from "../core/random.js";

/** Distinct pairs of whole numbers, numbered in the order in which they were added. */
export class PairIds {
  size: number;
  #pairs: Uint32Array;
  /** An id plus one, or zero where the slot is free. */
  #slots = new Uint32Array(0);

  /** `pairs` is what `pack` gave. It is never written to. */
  constructor(pairs: Uint32Array = new Uint32Array(0)) {
    this.#pairs = pairs;
    this.size = pairs.length / 2;
    this.#grow();
  }

  first(id: number): number {
    return this.#pairs[2 * id];
  }

  second(id: number): number {
    return this.#pairs[2 * id + 1];
  }

  /** The pair's id, or −1. */
  find(first: number, second: number): number {
    return this.#slots[this.#probe(first, second)] - 1;
  }

  add(first: number, second: number): number {
    const slot = this.#probe(first, second);
    if (this.#slots[slot] > 0) return this.#slots[slot] - 1;
    const id = this.size++;
    this.#pairs = withRoom(this.#pairs, 2 * this.size);
    this.#pairs[2 * id] = first;
    this.#pairs[2 * id + 1] = second;
    this.#slots[slot] = id + 1;
    if (2 * this.size > this.#slots.length) this.#grow();
    return id;
  }

  pack(): Uint32Array {
    return this.#pairs.subarray(0, 2 * this.size);
  }

  #probe(first: number, second: number): number {
    const pairs = this.#pairs;
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = mix(Math.imul(first, 0x9e3779b9) + second) & mask; ; slot = (slot + 1) & mask) {
      const at = 2 * slots[slot] - 2;
      if (at < 0 || (pairs[at] === first && pairs[at + 1] === second)) return slot;
    }
  }

  #grow(): void {
    this.#slots = new Uint32Array(2 ** (32 - Math.clz32(3 * this.size + 16)));
    for (let id = 0; id < this.size; id++) this.#slots[this.#probe(this.first(id), this.second(id))] = id + 1;
  }
}
