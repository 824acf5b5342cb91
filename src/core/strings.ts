import { withRoom } from "./arrays.js";
import { InputError, LimitError } from "./errors.js";

const MAX_BYTES = 2 ** 32 - 1;
/** The processor remembers where this many scattered strings lie, and not ten times as many. */
const JOINED_AT_ONCE = 512;
const DECODED_AT_ONCE = 64;
const MOST_DECODED_BYTES = 2 ** 16;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Strings as UTF-8 end to end, outside the JavaScript heap. Arrays that it is given are never written to. */
export class StringList {
  bytes: Uint8Array;
  /** String i spans `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Uint32Array;
  /** Of `bytes`, to read them four at a time. */
  view: DataView;
  size: number;
  /** Kept only so that the compiler keeps the loads that fill the cache. */
  touched = 0;

  constructor(bytes: Uint8Array = new Uint8Array(0), offsets: Uint32Array = new Uint32Array(1)) {
    let sound = offsets[0] === 0 && offsets[offsets.length - 1] === bytes.length;
    for (let id = 1; sound && id < offsets.length; id++) sound = offsets[id - 1] <= offsets[id];
    if (!sound) throw new InputError("The stored labels are damaged: their offsets do not fit their text.");
    this.bytes = bytes;
    this.offsets = offsets;
    this.view = viewOf(bytes);
    this.size = offsets.length - 1;
  }

  at(id: number): string {
    return decoder.decode(this.bytes.subarray(this.offsets[id], this.offsets[id + 1]));
  }

  /** Faster than `at` for each, since a stretch of ASCII takes one call to the decoder. */
  *[Symbol.iterator](): Generator<string> {
    for (let id = 0; id < this.size;) {
      const { offsets } = this;
      const last = Math.min(this.size, id + DECODED_AT_ONCE);
      const start = offsets[id];
      const bytes = this.bytes.subarray(start, offsets[last]);
      const text = bytes.length > MOST_DECODED_BYTES ? "" : decoder.decode(bytes);
      const isAscii = text.length === bytes.length;
      for (; id < last; id++) yield isAscii ? text.slice(offsets[id] - start, offsets[id + 1] - start) : this.at(id);
    }
  }

  push(text: string): number {
    const start = this.#reserve(3 * text.length, 1);
    const { bytes } = this;
    // A call to the encoder costs more than copying a short ASCII string.
    let length = 0;
    while (length < text.length && text.charCodeAt(length) < 128) bytes[start + length] = text.charCodeAt(length++);
    if (length < text.length) length = encoder.encodeInto(text, bytes.subarray(start, start + 3 * text.length)).written;
    this.offsets[this.size + 1] = start + length;
    return this.size++;
  }

  /** Adds many strings with one call to the encoder. They must be well-formed. */
  pushAll(texts: readonly string[]): void {
    const joined = texts.join("");
    let end = this.#reserve(3 * joined.length, texts.length);
    const { bytes, offsets } = this;
    const isAscii = encoder.encodeInto(joined, bytes.subarray(end, end + 3 * joined.length)).written === joined.length;
    for (let at = 0; at < texts.length; at++) {
      let units = texts[at].length;
      if (isAscii) end += units;
      else {
        while (units > 0) {
          const lead = bytes[end];
          end += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
          units -= lead < 0xf0 ? 1 : 2;
        }
      }
      offsets[++this.size] = end;
    }
  }

  /** Adds a string of another list without decoding it. */
  pushFrom(other: StringList, id: number): number {
    const from = other.offsets[id];
    const length = other.offsets[id + 1] - from;
    const start = this.#reserve(length, 1);
    const { bytes } = this;
    for (let at = 0; at < length; at++) bytes[start + at] = other.bytes[from + at];
    this.offsets[this.size + 1] = start + length;
    return this.size++;
  }

  /** The bytes of these strings, end to end. */
  join(ids: Int32Array): Uint8Array {
    const { bytes, offsets, view } = this;
    const starts = new Uint32Array(ids.length);
    const ends = new Uint32Array(ids.length);
    let size = 0;
    for (let at = 0; at < ids.length; at++) size += (ends[at] = offsets[ids[at] + 1]) - (starts[at] = offsets[ids[at]]);
    const joined = new Uint8Array(size);
    const target = viewOf(joined);
    for (let first = 0, to = 0; first < ids.length; first += JOINED_AT_ONCE) {
      const last = Math.min(ids.length, first + JOINED_AT_ONCE);
      // This loop's waits for memory overlap, and leave the strings in the cache.
      let touched = 0;
      for (let at = first; at < last; at++) touched ^= bytes[starts[at]] ^ bytes[ends[at] - 1];
      this.touched = touched;
      for (let at = first; at < last; at++) {
        const end = ends[at];
        let from = starts[at];
        for (; from + 4 <= end; from += 4, to += 4) target.setInt32(to, view.getInt32(from, true), true);
        while (from < end) joined[to++] = bytes[from++];
      }
    }
    return joined;
  }

  /** Views of the list as it is now. Later additions leave them unchanged. */
  pack(): [bytes: Uint8Array, offsets: Uint32Array] {
    return [this.bytes.subarray(0, this.offsets[this.size]), this.offsets.subarray(0, this.size + 1)];
  }

  /** Makes room, and gives the offset at which the next string starts. */
  #reserve(byteCount: number, stringCount: number): number {
    const start = this.offsets[this.size];
    if (start + byteCount > this.bytes.length) {
      if (start + byteCount > MAX_BYTES) throw new LimitError("The labels pass the limit of 4 GiB of text.");
      this.bytes = withRoom(this.bytes, start + byteCount);
      this.view = viewOf(this.bytes);
    }
    this.offsets = withRoom(this.offsets, this.size + stringCount + 1);
    return start;
  }
}
