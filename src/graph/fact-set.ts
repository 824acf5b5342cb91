import { mix } from "../core/random.js";
import { countFacts, joinFacts, selectFacts, type Facts, type Graph } from "./graph.js";

/** Finds a fact in a list in constant time, for 6 to 12 bytes a fact. */
export class FactSet {
  /** How many of the facts are distinct. */
  readonly size: number = 0;
  readonly #facts: Facts;
  /** The index of a fact plus one, or 0. */
  readonly #slots: Uint32Array;

  constructor(facts: Facts) {
    this.#facts = facts;
    this.#slots = new Uint32Array(2 ** (32 - Math.clz32(1.5 * countFacts(facts) + 1)));
    for (let at = 0; at < facts.length; at += 3) {
      const slot = this.#probe(facts[at], facts[at + 1], facts[at + 2]);
      if (this.#slots[slot] !== 0) continue;
      this.#slots[slot] = at / 3 + 1;
      this.size++;
    }
  }

  /** Where the fact first occurs, or −1. */
  indexOf(head: number, relation: number, tail: number): number {
    return this.#slots[this.#probe(head, relation, tail)] - 1;
  }

  #probe(head: number, relation: number, tail: number): number {
    const facts = this.#facts;
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = mix(mix(mix(head) ^ relation) ^ tail) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * slots[slot] - 3;
      if (at < 0 || (facts[at] === head && facts[at + 2] === tail && facts[at + 1] === relation)) return slot;
    }
  }
}

/** The first of each fact, in order: the list itself, if it has no repeats. */
export function distinctFacts(facts: Facts): Facts {
  const set = new FactSet(facts);
  if (set.size === countFacts(facts)) return facts;
  return selectFacts(
    facts,
    (index) => set.indexOf(facts[3 * index], facts[3 * index + 1], facts[3 * index + 2]) === index,
  );
}

/** The distinct facts of all of a graph's splits, training facts first. */
export function allFacts({ facts, valid, test }: Graph): Facts {
  return valid || test ? distinctFacts(joinFacts([facts, valid, test])) : facts;
}
