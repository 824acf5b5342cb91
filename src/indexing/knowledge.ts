import { withRoom } from "../core/arrays.js";
import type { Labels } from "../core/labels.js";
import { SUBCLASS, TYPE } from "../formats/sets/class-pairs.js";
import type { Graph } from "../graph/graph.js";
import { normalizeTitle } from "../text/titles.js";
import { entityLabel } from "../vectors/titles.js";
import { CLASS, ENTITY, HIDDEN, type Lexicon, NONE, PROPERTY } from "./lexicon.js";
import { schemaLabel, titleLabel } from "./naming.js";
import type { Redirects } from "./redirects.js";

/** Rows of ids, all of one length. */
export class IdRows {
  #ids = new Uint32Array(0);
  #length = 0;

  push(...ids: number[]): void {
    this.#ids = withRoom(this.#ids, this.#length + ids.length);
    for (const id of ids) this.#ids[this.#length++] = id;
  }

  get ids(): Int32Array {
    return new Int32Array(this.#ids.buffer, 0, this.#length);
  }
}

const REDIRECT = "dbo:wikiPageRedirects";

/** What a graph, its types and its class tree say, in the lexicon's ids. */
export class Knowledge {
  /** Subject, property, the property read backwards, and value. */
  readonly facts = new IdRows();
  /** Entity and class. */
  readonly types = new IdRows();
  readonly #parents = new Map<string, string[]>();
  readonly #ancestors = new Map<string, number[]>();
  readonly #corpusLabels: number;

  /** The lexicon already holds the whole corpus. */
  constructor(
    private readonly lexicon: Lexicon,
    private readonly redirects: Redirects,
    private readonly prefixes?: ReadonlyMap<string, string>,
    private readonly earlierTitles?: Labels,
  ) {
    this.#corpusLabels = lexicon.size;
  }

  get hasClassTree(): boolean {
    return this.#parents.size > 0;
  }

  /** All parents must be added before any type. */
  addParent(child: string, parent: string): void {
    this.#parents.getOrInsert(this.#classLabel(child), []).push(this.#classLabel(parent));
  }

  /** Gives the entity the class and all of its ancestors. */
  addType(entity: string, type: string): void {
    const id = this.#entity(entity);
    for (const ancestor of this.#ancestorsOf(type)) {
      this.lexicon.count(ancestor, 1);
      this.types.push(id, ancestor);
    }
  }

  /** Statements of type, subclass and redirection are taken as those, and the others as facts. */
  addGraph({ entities, relations, facts }: Graph): void {
    const { lexicon } = this;
    const properties = Array.from(relations, (relation) => schemaLabel(relation, "property", this.prefixes));
    const ids = new Int32Array(entities.size).fill(NONE);
    const entity = (id: number) => {
      if (ids[id] === NONE) ids[id] = this.#entity(entities.at(id));
      else lexicon.count(ids[id], 1);
      return ids[id];
    };
    for (let at = 0; at < facts.length; at += 3) {
      if (SUBCLASS.has(properties[facts[at + 1]])) this.addParent(entities.at(facts[at]), entities.at(facts[at + 2]));
    }
    for (let at = 0; at < facts.length; at += 3) {
      const [head, property, tail] = [facts[at], properties[facts[at + 1]], facts[at + 2]];
      if (TYPE.has(property)) this.addType(entities.at(head), entities.at(tail));
      else if (property === REDIRECT) {
        this.redirects.add(entityLabel(entities.at(head)), entityLabel(entities.at(tail)));
      } else if (!SUBCLASS.has(property)) {
        const forwards = lexicon.describe(property, PROPERTY);
        this.facts.push(entity(head), forwards, lexicon.describe(`^${property}`, HIDDEN), entity(tail));
      }
    }
  }

  /** Moves every id to the vocabulary's, which may be `NONE`. */
  renumber(ids: Int32Array): void {
    for (const rows of [this.facts.ids, this.types.ids]) rows.forEach((id, at) => (rows[at] = ids[id]));
  }

  /** `iPhone` in a graph is the corpus's `IPhone`, since a wiki cannot tell the two apart. */
  #entity(term: string): number {
    const label = entityLabel(term);
    const title = titleLabel(normalizeTitle(label.slice(1)));
    const { lexicon, earlierTitles } = this;
    if (title === label || label.includes("#")) return lexicon.describe(label, ENTITY);
    const isEarlier = (each: string) => earlierTitles !== undefined && earlierTitles.find(each) >= 0;
    const id = lexicon.labels.find(title);
    const inCorpus = (id !== NONE && id < this.#corpusLabels) || isEarlier(title);
    const hasOwn = lexicon.labels.find(label) !== NONE || isEarlier(label);
    return lexicon.describe(inCorpus && !hasOwn ? title : label, ENTITY);
  }

  #classLabel(term: string): string {
    return schemaLabel(term, "class", this.prefixes);
  }

  /** A tree of bare names serves types that are DBpedia's IRIs, and the reverse. */
  #parentsOf(label: string): string[] {
    const [own, other] = label.startsWith("dbo:") ? ["dbo:", "class:"] : ["class:", "dbo:"];
    const respell = (name: string, from: string, to: string) =>
      name.startsWith(from) ? to + name.slice(from.length) : name;
    const borrowed = this.#parents.get(respell(label, own, other)) ?? [];
    return this.#parents.get(label) ?? borrowed.map((parent) => respell(parent, other, own));
  }

  #ancestorsOf(type: string): number[] {
    return this.#ancestors.getOrInsertComputed(type, () => {
      const found = new Set([this.#classLabel(type)]);
      for (const label of found) for (const parent of this.#parentsOf(label)) found.add(parent);
      return Array.from(found, (label) => this.lexicon.describe(label, CLASS, 0));
    });
  }
}
