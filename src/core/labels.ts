import { UnknownLabelError } from "./errors.js";

/** Labels as they are stored: their UTF-8 end to end, and where each starts. */
export interface PackedLabels {
  bytes: Uint8Array;
  /** One more than there are labels: label i spans `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Uint32Array;
}

/** Distinct labels, numbered in the order in which they were added. */
export class Labels {
  readonly #labels: string[] = [];
  readonly #ids = new Map<string, number>();

  static from(labels: Iterable<string>): Labels {
    const table = new Labels();
    for (const label of labels) table.add(label);
    return table;
  }

  static unpack({ bytes, offsets }: PackedLabels): Labels {
    const decoder = new TextDecoder();
    return Labels.from(Array.from(offsets.subarray(1), (end, id) => decoder.decode(bytes.subarray(offsets[id], end))));
  }

  get size(): number {
    return this.#labels.length;
  }

  at(id: number): string {
    return this.#labels[id];
  }

  /** The id of exactly this label, or −1. */
  find(label: string): number {
    return this.#ids.get(label) ?? -1;
  }

  /** The label's id, which is new if the label is. */
  add(label: string): number {
    if (!this.#ids.has(label)) this.#ids.set(label, this.#labels.push(label) - 1);
    return this.find(label);
  }

  /** The id of what a user typed. `kind` is the word for it in the error, such as "entity". */
  resolve(typed: string, kind: string): number {
    const id = this.find(typed.trim().normalize());
    if (id < 0) throw new UnknownLabelError(`Unknown ${kind} "${typed}".`, typed, []);
    return id;
  }

  /** The label's display name, where it has one. */
  nameOf(_id: number): string | undefined {
    return undefined;
  }

  /** These labels, with their names, numbered in the given order. */
  select(ids: Iterable<number>): Labels {
    return Labels.from(Array.from(ids, (id) => this.at(id)));
  }

  pack(): PackedLabels {
    const encoder = new TextEncoder();
    const offsets = new Uint32Array(this.size + 1);
    this.#labels.forEach((label, id) => (offsets[id + 1] = offsets[id] + encoder.encode(label).length));
    return { bytes: encoder.encode(this.#labels.join("")), offsets };
  }

  [Symbol.iterator](): Iterator<string> {
    return this.#labels.values();
  }
}
