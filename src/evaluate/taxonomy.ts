import { InputError } from "../core/errors.js";
import { COMMON_PREFIXES } from "../core/iri.js";
import { Labels } from "../core/labels.js";
import type { Random } from "../core/random.js";
import { titleOf } from "../vectors/titles.js";

/** `dbo:Band`, its IRI and `Band` are one class. */
function className(term: string): string {
  const [, prefix, rest] = /^(\w+):(.+)$/.exec(term) ?? [];
  return COMMON_PREFIXES.has(prefix) ? rest : titleOf(term);
}

/** owl:Thing, which says nothing of an entity. */
const ROOT = "Thing";

/** The classes of the entities that the vectors hold. */
export class Taxonomy {
  readonly classes = new Labels();
  /** By entity id: its classes with their ancestors, the most specific first. That one is its own class. */
  readonly #classesOf = new Map<number, number[]>();
  /** By class: the entities whose own class it is. */
  readonly #members = new Map<number, number[]>();
  /** By class: how many of the file's entities are in it. */
  readonly #sizes: number[] = [];
  /** How many entities the file gives a class, whether or not the vectors hold them. */
  readonly typed: number;
  #drawable?: { all: number[][]; plural: number[][] };

  constructor(types: Iterable<[string, string]>, parents: Iterable<[string, string]>, find: (term: string) => number) {
    const lineageOf = this.#lineages(parents);
    const byEntity = new Map<string, Set<number>>();
    for (const [entity, type] of types) {
      for (const id of lineageOf(type)) byEntity.getOrInsertComputed(entity, () => new Set()).add(id);
    }
    this.typed = byEntity.size;
    for (const ids of byEntity.values()) for (const id of ids) this.#sizes[id] = (this.#sizes[id] ?? 0) + 1;

    // A subclass never has more members than its parent, so size orders classes even where no tree is given.
    const depths = Array.from(this.classes, (name) => lineageOf(name).length);
    const bySpecificity = (a: number, b: number) =>
      this.#sizes[a] - this.#sizes[b] || depths[b] - depths[a] || (this.classes.at(a) < this.classes.at(b) ? -1 : 1);
    for (const [entity, ids] of byEntity) {
      const id = find(entity);
      if (id >= 0 && !this.#classesOf.has(id)) this.#classesOf.set(id, [...ids].sort(bySpecificity));
    }
    for (const id of this.entities) this.#members.getOrInsert(this.ownClass(id), []).push(id);
  }

  /** Returns a function that gives a class and its ancestors. A cycle in the tree does no harm. */
  #lineages(parents: Iterable<[string, string]>): (type: string) => number[] {
    const parentsOf = new Map<string, string[]>();
    for (const [child, parent] of Array.from(parents, (pair) => pair.map(className))) {
      parentsOf.getOrInsert(child, []).push(parent);
    }
    const lineages = new Map<string, number[]>();
    return (type) =>
      lineages.getOrInsertComputed(type, () => {
        const names = new Set([className(type)]);
        for (const name of names) for (const parent of parentsOf.get(name) ?? []) names.add(parent);
        names.delete(ROOT);
        return Array.from(names, (name) => this.classes.add(name));
      });
  }

  /** In order of id, so that the order of the file's lines changes no draw. */
  get entities(): Uint32Array {
    return Uint32Array.from(this.#classesOf.keys()).sort();
  }

  get coverage(): number {
    return this.#classesOf.size / this.typed;
  }

  classesOf(entity: number): readonly number[] {
    return this.#classesOf.get(entity)!;
  }

  ownClass(entity: number): number {
    return this.classesOf(entity)[0];
  }

  /** Whether every entity is in the class. */
  isRoot(id: number): boolean {
    return this.#sizes[id] === this.typed;
  }

  /**
   * Up to `most` members of one class, and an entity that is surely not of it: its own class is no ancestor of theirs.
   * Every class is as likely as any other, so that the largest does not decide the score.
   */
  draw(random: Random, most: number): { name: string; members: number[]; outsider: number } {
    const pick = <Item>(items: Item[]) => items[random.below(items.length)];
    this.#drawable ??= {
      all: [...this.#members.values()],
      plural: [...this.#members.values()].filter((members) => members.length > 1),
    };
    const { all, plural } = this.#drawable;
    for (let attempt = 0; attempt < 1000 && plural.length > 0; attempt++) {
      const pool = pick(plural);
      const drawn = new Set<number>();
      while (drawn.size < Math.min(most, pool.length)) drawn.add(pick(pool));
      const [members, outsider, own] = [[...drawn], pick(pick(all)), this.ownClass(pool[0])];
      const related =
        this.classesOf(outsider).includes(own) ||
        members.some((member) => this.classesOf(member).includes(this.ownClass(outsider)));
      if (!related) return { name: this.classes.at(own), members, outsider };
    }
    throw new InputError("Drawing questions needs two unrelated classes, one with two entities that the vectors hold.");
  }
}
