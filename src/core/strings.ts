import { InputError, LimitError } from "./errors.js";
import { mix } from "./random.js";

const MAX_BYTES = 2 ** 32 - 1;
const FNV_PRIME = 0x01000193;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The array itself if it has `length` elements, or else a copy with room to spare. */
export function withRoom<Items extends Uint8Array | Uint32Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const Kind = items instanceof Uint8Array ? Uint8Array : Uint32Array;
  const grown = new Kind(Math.max(length, Math.min(2 * items.length, MAX_BYTES)));
  grown.set(items);
  return grown as Items;
}

/** Strings as UTF-8 end to end, outside the JavaScript heap. Arrays that it is given are never written to. */
export class StringList {
  protected bytes: Uint8Array;
  protected offsets: Uint32Array;
  size: number;

  constructor(bytes: Uint8Array = new Uint8Array(0), offsets: Uint32Array = new Uint32Array(1)) {
    let sound = offsets[0] === 0 && offsets[offsets.length - 1] === bytes.length;
    for (let id = 1; sound && id < offsets.length; id++) sound = offsets[id - 1] <= offsets[id];
    if (!sound) throw new InputError("The stored labels are damaged: their offsets do not fit their text.");
    this.bytes = bytes;
    this.offsets = offsets;
    this.size = offsets.length - 1;
  }

  at(id: number): string {
    return decoder.decode(this.bytes.subarray(this.offsets[id], this.offsets[id + 1]));
  }

  push(text: string): number {
    return this.keep(this.stage(text));
  }

  /** Views of the list as it is now. Later additions leave them unchanged. */
  pack(): [bytes: Uint8Array, offsets: Uint32Array] {
    return [this.bytes.subarray(0, this.offsets[this.size]), this.offsets.subarray(0, this.size + 1)];
  }

  /** Writes the text after the last string without keeping it, and gives the offset of its end. */
  protected stage(text: string): number {
    const start = this.offsets[this.size];
    const most = start + 3 * text.length;
    if (most > this.bytes.length) {
      if (most > MAX_BYTES) throw new LimitError("The labels pass the limit of 4 GiB of text. Filter the input.");
      this.bytes = withRoom(this.bytes, most);
    }
    const bytes = this.bytes;
    // A call to the encoder costs more than copying a short ASCII label.
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit > 127) return start + encoder.encodeInto(text, bytes.subarray(start, most)).written;
      bytes[start + at] = unit;
    }
    return start + text.length;
  }

  protected keep(end: number): number {
    this.offsets = withRoom(this.offsets, this.size + 2);
    this.offsets[this.size + 1] = end;
    return this.size++;
  }
}

/** Distinct strings, found through an open-addressed table that is built on the first search. */
export class StringSet extends StringList {
  /** Pairs of a hash and an id plus one. */
  #slots = new Int32Array(0);
  /** Ids never depend on the hash, so a random one costs nothing, and no file can be made to collide. */
  readonly #salt = (Math.random() * 2 ** 32) | 0;

  /** The string's id, or −1. */
  find(text: string): number {
    return this.#search(text, false);
  }

  /** The string's id, which is new if the string is. */
  override push(text: string): number {
    return this.#search(text, true);
  }

  #search(text: string, add: boolean): number {
    if (this.#slots.length <= 3 * this.size + 2) this.#index();
    const start = this.offsets[this.size];
    const end = this.stage(text);
    const hash = this.#hash(start, end);
    const slot = this.#probe(hash, start, end);
    if (add && this.#slots[slot + 1] === 0) {
      this.#slots[slot] = hash;
      this.#slots[slot + 1] = this.keep(end) + 1;
    }
    return this.#slots[slot + 1] - 1;
  }

  #hash(start: number, end: number): number {
    const bytes = this.bytes;
    let hash = this.#salt;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
    return mix(hash) | 0;
  }

  /** The slot that holds these bytes, or the free one where they belong. */
  #probe(hash: number, start: number, end: number): number {
    const { bytes, offsets } = this;
    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const next = slots[slot + 1];
      if (next === 0) return slot;
      if (slots[slot] !== hash || offsets[next] - offsets[next - 1] !== end - start) continue;
      let at = start;
      for (let other = offsets[next - 1]; at < end && bytes[at] === bytes[other]; other++) at++;
      if (at === end) return slot;
    }
  }

  #index(): void {
    this.#slots = new Int32Array(2 ** (32 - Math.clz32(3 * this.size + 32)));
    for (let id = 0; id < this.size; id++) {
      const hash = this.#hash(this.offsets[id], this.offsets[id + 1]);
      const slot = this.#probe(hash, this.offsets[id], this.offsets[id + 1]);
      if (this.#slots[slot + 1] !== 0) {
        this.#slots = new Int32Array(0);
        throw new InputError(`The stored labels are damaged: "${this.at(id)}" is there twice.`);
      }
      this.#slots[slot] = hash;
      this.#slots[slot + 1] = id + 1;
    }
  }
}
