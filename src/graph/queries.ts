import { indices, sortRecords } from "../core/arrays.js";
import { countFacts, type Facts } from "./graph.js";

/** Which end of a fact is asked for. */
export const Side = { tail: 0, head: 1 } as const;
export type Side = (typeof Side)[keyof typeof Side];

/** A relation and a side in one number. `direction ^ 1` is the same relation, the other way. */
export const directionOf = (relation: number, side: number): number => 2 * relation + side;

/** Three words each: the entity that is given (the anchor), the direction, and the answer. */
export type Queries = Uint32Array;

/** Each fact as two queries: first for its tail, then for its head. */
export function queriesOf(facts: Facts): Queries {
  const queries = new Uint32Array(6 * countFacts(facts));
  for (let at = 0; at < facts.length; at += 3) {
    const to = 2 * at;
    queries[to] = queries[to + 5] = facts[at];
    queries[to + 1] = directionOf(facts[at + 1], Side.tail);
    queries[to + 4] = directionOf(facts[at + 1], Side.head);
    queries[to + 2] = queries[to + 3] = facts[at + 2];
  }
  return queries;
}

/** The triples at these indices, in this order. */
export function pickTriples(triples: Uint32Array, indices: ArrayLike<number>): Uint32Array {
  const picked = new Uint32Array(3 * indices.length);
  for (let at = 0; at < indices.length; at++) {
    for (let word = 0; word < 3; word++) picked[3 * at + word] = triples[3 * indices[at] + word];
  }
  return picked;
}

export function sortByColumn(triples: Uint32Array, column: number, limit: number, order = indices(triples.length / 3)) {
  return sortRecords(triples, 3, column, limit, order);
}
