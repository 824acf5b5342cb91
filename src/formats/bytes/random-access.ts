import type { Input } from "../../core/io.js";

/** An input that can be read in any order. */
export interface RandomAccess {
  /** The bytes from `start` up to `end`: fewer where the input ends first. */
  slice(start: number, end: number): Promise<Uint8Array>;
  size(): Promise<number>;
}

/** Reads in place where the source allows it. A stream is read only as far as asked, and kept. */
export function randomAccess(input: Input): RandomAccess {
  const { size } = input;
  if (input.slice && size !== undefined) {
    return {
      slice: async (start, end) => (start < Math.min(end, size) ? input.slice!(start, Math.min(end, size)) : EMPTY),
      size: async () => size,
    };
  }
  return new KeptStream(input.chunks);
}

const EMPTY = new Uint8Array(0);
const PAGE_BYTES = 2 ** 20;

class KeptStream implements RandomAccess {
  readonly #chunks: AsyncIterator<Uint8Array>;
  readonly #pages: Uint8Array[] = [];
  #length = 0;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  async size(): Promise<number> {
    await this.#fill(Infinity);
    return this.#length;
  }

  async slice(start: number, end: number): Promise<Uint8Array> {
    await this.#fill(end);
    const bytes = new Uint8Array(Math.max(0, Math.min(end, this.#length) - start));
    for (let done = 0; done < bytes.length;) {
      const part = this.#pageFrom(start + done).subarray(0, bytes.length - done);
      bytes.set(part, done);
      done += part.length;
    }
    return bytes;
  }

  #pageFrom(position: number): Uint8Array {
    const page = (this.#pages[Math.floor(position / PAGE_BYTES)] ??= new Uint8Array(PAGE_BYTES));
    return page.subarray(position % PAGE_BYTES);
  }

  async #fill(end: number) {
    while (this.#length < end) {
      const { done, value } = await this.#chunks.next();
      if (done) return;
      for (let rest = value; rest.length > 0;) {
        const room = this.#pageFrom(this.#length);
        const part = rest.subarray(0, room.length);
        room.set(part);
        this.#length += part.length;
        rest = rest.subarray(part.length);
      }
    }
  }
}
