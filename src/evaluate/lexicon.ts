import { commonestFirst, type Table } from "../vectors/table.js";
import { entityLabel, titleOf } from "../vectors/titles.js";

/** gensim's default, so that figures compare with its own. */
const COMMONEST_WORDS = 300_000;

/** The labels that a set's terms may stand for: the words or the entities, or all where there are none of that kind. */
export class Lexicon {
  /** Commonest first. */
  readonly ids: Uint32Array;
  /** Whether the vectors hold the kind that was asked for. */
  readonly ofKind: boolean;
  readonly #table: Table;
  readonly #kind: "word" | "entity";
  readonly #included: Uint8Array;
  /** The commonest label of each upper-cased spelling. */
  #byFolded?: Map<string, number>;
  #byTitle?: Map<string, number>;

  constructor(table: Table, kind: "word" | "entity", commonest = kind === "word" ? COMMONEST_WORDS : Infinity) {
    const own = commonestFirst(table, kind);
    this.ofKind = own.length > 0;
    this.ids = (this.ofKind ? own : commonestFirst(table)).subarray(0, commonest);
    this.#included = new Uint8Array(table.labels.size);
    for (const id of this.ids) this.#included[id] = 1;
    this.#table = table;
    this.#kind = kind;
  }

  /**
   * The term's id, or −1. A word's case is ignored, as gensim ignores it. A title's case tells entities apart, unless
   * the set has lower-cased it.
   */
  find(term: string): number {
    if (this.#kind === "entity" && this.ofKind) {
      // Two IRIs may end in the same name, so the whole label comes first.
      const exact = [term, entityLabel(term)].map((label) => this.#table.labels.find(label));
      const whole = exact.find((id) => this.#included[id]);
      if (whole !== undefined) return whole;
      this.#byTitle ??= this.#index((spelling) => spelling);
      const title = titleOf(term);
      const id = this.#byTitle.get(title) ?? this.#byTitle.get(title.replace(/^./u, (first) => first.toUpperCase()));
      if (id !== undefined || title !== title.toLowerCase()) return id ?? -1;
    }
    this.#byFolded ??= this.#index((spelling) => spelling.toUpperCase());
    return this.#byFolded.get(this.#spell(term).toUpperCase()) ?? -1;
  }

  /** The id that stands for this one and for any that differ from it only as `find` allows. */
  canonical(id: number): number {
    return this.find(this.#table.labels.at(id));
  }

  #spell(text: string): string {
    return this.#kind === "word" && this.ofKind ? text : titleOf(text);
  }

  #index(fold: (spelling: string) => string): Map<string, number> {
    const { labels } = this.#table;
    const index = new Map<string, number>();
    // Later entries replace earlier ones: a label beats a display name, and the commoner beats the rarer.
    for (const textOf of [(id: number) => labels.named && labels.nameOf(id), (id: number) => labels.at(id)]) {
      for (const id of this.ids.toReversed()) {
        const text = textOf(id);
        if (text) index.set(fold(this.#spell(text)), id);
      }
    }
    return index;
  }
}
