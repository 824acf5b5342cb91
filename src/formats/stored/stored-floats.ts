import type { Floats } from "../../core/floats.js";
import { BLOCK_BYTES, blockCount } from "./header.js";

/** A tensor that stays in its file. Each block is checked when any of it is first read. */
export class StoredFloats implements Floats {
  readonly #isChecked: Uint8Array;
  /** The latest read, and where in the tensor it starts. */
  #bytes: Uint8Array = new Uint8Array(0);
  #from = 0;

  /** `read` counts bytes from the tensor's start. `check` throws where a block is damaged. */
  constructor(
    readonly length: number,
    private readonly read: (from: number, to: number) => Uint8Array,
    private readonly check: (block: number, bytes: Uint8Array) => void,
  ) {
    this.#isChecked = new Uint8Array(blockCount(4 * length));
  }

  subarray(start: number, end: number): Float32Array {
    if (4 * start < this.#from || 4 * end > this.#from + this.#bytes.length) this.#load(4 * start, 4 * end);
    return new Float32Array(this.#bytes.buffer, this.#bytes.byteOffset + 4 * start - this.#from, end - start);
  }

  #load(from: number, to: number): void {
    const [first, last] = [Math.floor(from / BLOCK_BYTES), blockCount(to)];
    const goesOn = from >= this.#from && from <= this.#from + this.#bytes.length;
    if (!this.#isChecked[first]) from = first * BLOCK_BYTES;
    if (goesOn || !this.#isChecked[last - 1]) to = Math.min(last * BLOCK_BYTES, 4 * this.length);
    const bytes = this.read(from, to);
    for (let block = first; block < last; block++) {
      const at = block * BLOCK_BYTES - from;
      if (!this.#isChecked[block]) this.check(block, bytes.subarray(at, at + BLOCK_BYTES));
      this.#isChecked[block] = 1;
    }
    [this.#bytes, this.#from] = [bytes, from];
  }
}
