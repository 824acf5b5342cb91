import { StringSet } from "./string-set.js";

/** A set's offsets and slots are 32-bit, so one that has passed either of these is full. */
const VOLUME_BYTES = 3 * 2 ** 30;
const VOLUME_STRINGS = 2 ** 27;

/** Distinct strings, numbered in order, in as many sets as their text needs. Nearly always that is one. */
export class StringVolumes {
  /** The full ones, each with the id of its first string. */
  readonly #full: { set: StringSet; first: number }[] = [];
  #last: StringSet;
  #lastFirst = 0;

  constructor(
    [first, ...more]: readonly StringSet[] = [new StringSet()],
    private readonly volumeBytes = VOLUME_BYTES,
  ) {
    this.#last = first;
    for (const set of more) this.#open(set);
  }

  get size(): number {
    return this.#lastFirst + this.#last.list.size;
  }

  get sets(): StringSet[] {
    return [...this.#full.map(({ set }) => set), this.#last];
  }

  at(id: number): string {
    if (id >= this.#lastFirst) return this.#last.list.at(id - this.#lastFirst);
    const { set, first } = this.#fullOf(id);
    return set.list.at(id - first);
  }

  /** The string's id, or −1. */
  find(text: string): number {
    const id = this.#last.find(text);
    return id >= 0 ? this.#lastFirst + id : this.#findInFull(text);
  }

  add(text: string): number {
    this.#makeRoom();
    const id = this.#findInFull(text);
    return id >= 0 ? id : this.#lastFirst + this.#last.add(text);
  }

  addAll(texts: readonly string[]): Int32Array {
    this.#makeRoom();
    return this.#full.length === 0 ? this.#last.addAll(texts) : Int32Array.from(texts, (text) => this.add(text));
  }

  /** Adds a string of another table without decoding it. It must be new here, and nothing may have been searched for. */
  pushFrom(other: StringVolumes, id: number): number {
    this.#makeRoom();
    const full = id < other.#lastFirst ? other.#fullOf(id) : undefined;
    const { list } = full?.set ?? other.#last;
    return this.#lastFirst + this.#last.list.pushFrom(list, id - (full?.first ?? other.#lastFirst));
  }

  #fullOf(id: number) {
    return this.#full.findLast(({ first }) => first <= id)!;
  }

  #findInFull(text: string): number {
    for (const { set, first } of this.#full) {
      const id = set.find(text);
      if (id >= 0) return first + id;
    }
    return -1;
  }

  #makeRoom(): void {
    const { offsets, size } = this.#last.list;
    if (offsets[size] >= this.volumeBytes || size >= VOLUME_STRINGS) this.#open(new StringSet());
  }

  #open(set: StringSet): void {
    this.#full.push({ set: this.#last, first: this.#lastFirst });
    this.#lastFirst = this.size;
    this.#last = set;
  }
}
