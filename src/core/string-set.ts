import { InputError } from "./errors.js";
import { mix } from "./random.js";
import { StringList } from "./strings.js";

/** Ids never depend on the hash, so a random one costs nothing, and keeps a file from being made to collide. */
const SALT = (Math.random() * 2 ** 32) | 0;

/** Building the table costs more than this many plain passes over the strings. */
const MOST_PASSES = 4;

function stir(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x21f0aaad);
  return product ^ (product >>> 15);
}

function hashOf({ bytes, view, offsets }: StringList, id: number): number {
  const end = offsets[id + 1];
  let at = offsets[id];
  let hash = SALT ^ (end - at);
  if (end - at < 8) {
    for (; at < end; at++) hash = stir(hash, bytes[at]);
    return mix(hash) | 0;
  }
  // Two chains, whose multiplications overlap. The last eight bytes may overlap those before them.
  let other = ~hash;
  for (; at + 8 < end; at += 8) {
    hash = stir(hash, view.getInt32(at, true));
    other = stir(other, view.getInt32(at + 4, true));
  }
  return mix(stir(stir(hash, view.getInt32(end - 8, true)), stir(other, view.getInt32(end - 4, true)))) | 0;
}

function areEqual(a: StringList, aId: number, b: StringList, bId: number): boolean {
  const aStart = a.offsets[aId];
  const bStart = b.offsets[bId];
  const length = a.offsets[aId + 1] - aStart;
  if (length !== b.offsets[bId + 1] - bStart) return false;
  if (length < 8) {
    for (let at = 0; at < length; at++) if (a.bytes[aStart + at] !== b.bytes[bStart + at]) return false;
    return true;
  }
  // Eight bytes at a time, as floats. UTF-8 never spells NaN or −0, so equal floats are equal bytes.
  const aView = a.view;
  const bView = b.view;
  for (let at = length - 8; at > 0; at -= 8) {
    if (aView.getFloat64(aStart + at, true) !== bView.getFloat64(bStart + at, true)) return false;
  }
  return aView.getFloat64(aStart, true) === bView.getFloat64(bStart, true);
}

const storedTwice = (text: string) => new InputError(`The stored labels are damaged: "${text}" is there twice.`);

/** Distinct strings, numbered in order. They are found through an open-addressed table, built once it pays. */
export class StringSet {
  /** Pairs of a hash and an id plus one. */
  #slots = new Int32Array(0);
  /** The strings being searched for. */
  readonly #wanted = new StringList();
  #passes = 0;
  /** Kept only so that the compiler keeps the loads that fill the cache. */
  touched = 0;

  constructor(readonly list = new StringList()) {}

  /** The string's id, or −1. */
  find(text: string): number {
    if (this.#slots.length === 0 && this.#passes++ < MOST_PASSES) return this.#findByPass(text);
    this.#prepare(0).push(text);
    return this.#slots[this.#probe(hashOf(this.#wanted, 0), this.#wanted, 0) + 1] - 1;
  }

  /** The string's id, which is new if the string is. */
  add(text: string): number {
    this.#prepare(1).push(text);
    return this.#insert(hashOf(this.#wanted, 0), 0);
  }

  /** As `add` for each of some hundreds of well-formed strings, at about three times the speed. */
  addAll(texts: readonly string[]): Int32Array {
    const wanted = this.#prepare(texts.length);
    wanted.pushAll(texts);
    const hashes = new Int32Array(texts.length);
    for (let at = 0; at < hashes.length; at++) hashes[at] = hashOf(wanted, at);

    // A search in a large set waits for memory three times in a row. These loops let those waits overlap.
    const ids = new Int32Array(texts.length);
    const slots = this.#slots;
    const { bytes, offsets } = this.list;
    let touched = 0;
    const mask = slots.length - 2;
    for (let at = 0; at < ids.length; at++) touched ^= slots[hashes[at] & mask];
    for (let at = 0; at < ids.length; at++) {
      let slot = hashes[at] & mask;
      while (slots[slot] !== hashes[at] && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      ids[at] = slots[slot + 1];
    }
    for (let at = 0; at < ids.length; at++) touched ^= offsets[ids[at]];
    for (let at = 0; at < ids.length; at++) {
      if (ids[at] > 0) touched ^= bytes[offsets[ids[at] - 1]] ^ bytes[offsets[ids[at]] - 1];
    }
    this.touched = touched;

    for (let at = 0; at < ids.length; at++) {
      const isFound = ids[at] > 0 && areEqual(this.list, ids[at] - 1, wanted, at);
      ids[at] = isFound ? ids[at] - 1 : this.#insert(hashes[at], at);
    }
    return ids;
  }

  #findByPass(text: string): number {
    const { list } = this;
    const { bytes, offsets, size } = list;
    const wanted = new StringList();
    wanted.push(text);
    const last = wanted.bytes[wanted.offsets[1] - 1];
    let found = -1;
    for (let id = 0; id < size; id++) {
      if ((text && bytes[offsets[id + 1] - 1] !== last) || !areEqual(list, id, wanted, 0)) continue;
      if (found >= 0) throw storedTwice(text);
      found = id;
    }
    return found;
  }

  /** Makes room for more strings, and gives an empty list for those to be searched for. */
  #prepare(more: number): StringList {
    const most = this.list.size + more;
    if (this.#slots.length <= 4 * most) this.#grow(2 ** (32 - Math.clz32(4 * most + 16)));
    this.#wanted.size = 0;
    return this.#wanted;
  }

  #insert(hash: number, at: number): number {
    const slots = this.#slots;
    const slot = this.#probe(hash, this.#wanted, at);
    if (slots[slot + 1] === 0) {
      slots[slot] = hash;
      slots[slot + 1] = this.list.pushFrom(this.#wanted, at) + 1;
    }
    return slots[slot + 1] - 1;
  }

  /** The slot that holds a string of `from`, or the free one where it belongs. */
  #probe(hash: number, from: StringList, id: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const held = slots[slot + 1] - 1;
      if (held < 0 || (slots[slot] === hash && areEqual(this.list, held, from, id))) return slot;
    }
  }

  #grow(length: number): void {
    const { list } = this;
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(length));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & (length - 2);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (length - 2);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    for (let id = 0; old.length === 0 && id < list.size; id++) {
      const hash = hashOf(list, id);
      const slot = this.#probe(hash, list, id);
      if (slots[slot + 1] !== 0) {
        this.#slots = old;
        throw storedTwice(list.at(id));
      }
      slots[slot] = hash;
      slots[slot + 1] = id + 1;
    }
  }
}
