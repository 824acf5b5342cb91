import type { Labels } from "../core/labels.js";

/** Facts as ids, three words each: head, relation, tail. */
export type Facts = Uint32Array;

export const countFacts = (facts: Facts): number => facts.length / 3;

/**
 * Distinct true facts over shared labels. A single file fills `facts` alone. A folder of splits puts its training
 * file there and has `valid` and `test` too, so some of its labels may occur in no training fact.
 */
export interface Graph {
  /** What messages call it. */
  readonly name: string;
  readonly entities: Labels;
  readonly relations: Labels;
  readonly facts: Facts;
  readonly valid?: Facts;
  readonly test?: Facts;
}

/** Triples as they were given: in order, with repeats, and with false rows. */
export interface Rows {
  readonly name: string;
  readonly entities: Labels;
  readonly relations: Labels;
  readonly triples: Facts;
  /** 1 for a true row and 0 for a false one, where the source says. */
  readonly truth?: Uint8Array;
}
