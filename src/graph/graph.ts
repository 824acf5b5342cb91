import type { Labels } from "../core/labels.js";

/** Facts as ids, three words each: head, relation, tail. */
export type Facts = Uint32Array;

export const countFacts = (facts: Facts): number => facts.length / 3;

/** A fact as labels. `truth: false`, or a fourth element that is false, marks a false one. */
export type Triple =
  | readonly [head: string, relation: string, tail: string, truth?: boolean]
  | { readonly head: string; readonly relation: string; readonly tail: string; readonly truth?: boolean };

/** What the source held besides the facts that were kept. */
export interface ReadReport {
  /** Lines that could not be read, under `skipBadLines`. */
  readonly skippedLines: number;
  /** The first few of those, each as `file:line: cause`. */
  readonly skippedExamples: readonly string[];
  /** RDF statements whose object is a literal, or a triple. */
  readonly literals: number;
  readonly falseRows: number;
  /** Rows that repeat an earlier one of the same split. */
  readonly repeats: number;
  /** Facts that a filter dropped. */
  readonly filtered: number;
  /** Set where the `names` option named none of the labels. */
  readonly namesUnused?: true;
  /** Set where RDF gave blank nodes, whose labels hold only within this graph. */
  readonly hasBlankNodes?: true;
  /** A first row that was read as a fact, although it looks like a header. */
  readonly likelyHeader?: readonly string[];
  /** Rows of the alignment with a label that no source has. */
  readonly unaligned?: number;
}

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
  readonly report?: ReadReport;
}

/** Triples as they were given: in order, with repeats, and with false rows. */
export interface Rows {
  readonly name: string;
  readonly entities: Labels;
  readonly relations: Labels;
  readonly triples: Facts;
  /** 1 for a true row and 0 for a false one, where the source says. */
  readonly truth?: Uint8Array;
  /** Each row's line in its file, and the row at which each file starts. A row of a `Graph` has line 0. */
  readonly lines?: Uint32Array;
  readonly files?: readonly { name: string; firstRow: number }[];
  readonly report?: ReadReport;
}

/** Where a row stands, for a message. */
export function placeOfRow({ name, lines, files }: Rows, row: number): string {
  const file = files?.findLast(({ firstRow }) => firstRow <= row);
  return file && lines?.[row] ? `${file.name}:${lines[row]}` : `${name}: triple ${row + 1}`;
}

export function isGraph(value: unknown): value is Graph {
  return (value as Graph | undefined)?.facts instanceof Uint32Array;
}

/** The lists end to end. */
export function joinFacts(lists: readonly (Facts | undefined)[]): Facts {
  const joined = new Uint32Array(lists.reduce((sum, facts) => sum + (facts?.length ?? 0), 0));
  let at = 0;
  for (const facts of lists) {
    joined.set(facts ?? [], at);
    at += facts?.length ?? 0;
  }
  return joined;
}

/** The facts that pass, in order. `keep` is asked once about each, by its index. */
export function selectFacts(facts: Facts, keep: (index: number) => boolean): Facts {
  const kept = new Uint32Array(facts.length);
  let end = 0;
  for (let at = 0, index = 0; at < facts.length; at += 3, index++) {
    if (!keep(index)) continue;
    kept[end++] = facts[at];
    kept[end++] = facts[at + 1];
    kept[end++] = facts[at + 2];
  }
  return end === kept.length ? kept : kept.slice(0, end);
}

/** How many facts each entity and each relation is in. A fact from an entity to itself counts once. */
export function countUses(facts: Facts, entityCount: number, relationCount: number) {
  const entities = new Uint32Array(entityCount);
  const relations = new Uint32Array(relationCount);
  for (let at = 0; at < facts.length; at += 3) {
    entities[facts[at]]++;
    relations[facts[at + 1]]++;
    if (facts[at + 2] !== facts[at]) entities[facts[at + 2]]++;
  }
  return { entities, relations };
}
