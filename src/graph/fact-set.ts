import { mix } from "../core/random.js";
import { countFacts, joinFacts, selectFacts, type Facts, type Graph } from "./graph.js";

const AHEAD = 256;

const hashOf = (head: number, relation: number, tail: number) => mix(mix(mix(head) ^ relation) ^ tail);

/** Finds a fact in a list in constant time, for 6 to 12 bytes a fact. */
export class FactSet {
  /** 1 for each fact that repeats an earlier one. Absent if none does. */
  repeats?: Uint8Array;
  readonly #facts: Facts;
  /** The index of a fact plus one, or 0. */
  readonly #slots: Uint32Array;
  readonly #ahead = new Int32Array(AHEAD);

  constructor(facts: Facts) {
    this.#facts = facts;
    this.#slots = new Uint32Array(2 ** (32 - Math.clz32(1.5 * countFacts(facts) + 1)));
    for (let at = 0; at < facts.length; at += 3) {
      if (at % (3 * AHEAD) === 0) this.#fetchAhead(at);
      const slot = this.#probe(facts[at], facts[at + 1], facts[at + 2]);
      if (this.#slots[slot] === 0) this.#slots[slot] = at / 3 + 1;
      else (this.repeats ??= new Uint8Array(countFacts(facts)))[at / 3] = 1;
    }
  }

  /** Where the fact first occurs, or −1. */
  indexOf(head: number, relation: number, tail: number): number {
    return this.#slots[this.#probe(head, relation, tail)] - 1;
  }

  /** Loads what the next facts will look at, in loops whose waits for memory overlap. */
  #fetchAhead(from: number): void {
    const facts = this.#facts;
    const slots = this.#slots;
    const ahead = this.#ahead;
    const count = Math.min(AHEAD, (facts.length - from) / 3);
    for (let next = 0, at = from; next < count; next++, at += 3) {
      ahead[next] = hashOf(facts[at], facts[at + 1], facts[at + 2]) & (slots.length - 1);
    }
    for (let next = 0; next < count; next++) ahead[next] = slots[ahead[next]];
    for (let next = 0; next < count; next++) ahead[next] = facts[Math.max(0, 3 * ahead[next] - 3)];
  }

  #probe(head: number, relation: number, tail: number): number {
    const facts = this.#facts;
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = hashOf(head, relation, tail) & mask; ; slot = (slot + 1) & mask) {
      const at = 3 * slots[slot] - 3;
      if (at < 0 || (facts[at] === head && facts[at + 2] === tail && facts[at + 1] === relation)) return slot;
    }
  }
}

/** The first of each fact, in order: the list itself, if it has no repeats. */
export function distinctFacts(facts: Facts): Facts {
  const { repeats } = new FactSet(facts);
  return repeats ? selectFacts(facts, (index) => repeats[index] === 0) : facts;
}

/** The facts that a list lacks, in order. The list may be far longer, so it is not indexed. */
export function factsNotIn(facts: Facts, list: Facts): Facts {
  if (facts.length === 0) return facts;
  const set = new FactSet(facts);
  const isListed = new Uint8Array(countFacts(facts));
  for (let at = 0; at < list.length; at += 3) {
    const index = set.indexOf(list[at], list[at + 1], list[at + 2]);
    if (index >= 0) isListed[index] = 1;
  }
  return selectFacts(
    facts,
    (index) => isListed[set.indexOf(facts[3 * index], facts[3 * index + 1], facts[3 * index + 2])] === 0,
  );
}

/** The distinct facts of all of a graph's splits, training facts first. */
export function allFacts({ facts, valid, test }: Graph): Facts {
  return valid || test ? distinctFacts(joinFacts([facts, valid, test])) : facts;
}
