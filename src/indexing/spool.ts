import { FreeSpace } from "./free-space.js";

/** Disk space that lasts for one job. */
export interface Scratch {
  write(start: number, bytes: Uint8Array): void;
  read(start: number, into: Uint8Array): void;
}

/** Bytes that a spool holds, in memory or from `start` on the disk. */
export interface Block {
  readonly byteLength: number;
  bytes?: Uint8Array;
  start?: number;
}

/** Holds all that grows with the corpus: in memory up to a budget, and on the disk past it. */
export class Spool {
  #room: number;
  readonly #disk = new FreeSpace();

  /** With no scratch space, as in a browser, everything stays in memory. */
  constructor(
    budgetBytes: number,
    private readonly scratch?: Scratch,
  ) {
    this.#room = budgetBytes;
  }

  /** The most disk space that was needed. */
  get spilledBytes(): number {
    return this.#disk.size;
  }

  /** Keeps a copy of the data. */
  put({ buffer, byteOffset, byteLength }: ArrayBufferView): Block {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    if (this.scratch && byteLength > this.#room) {
      const start = this.#disk.take(byteLength);
      this.scratch.write(start, bytes);
      return { byteLength, start };
    }
    this.#room -= byteLength;
    return { byteLength, bytes: bytes.slice() };
  }

  putJson(value: unknown): Block {
    return this.put(new TextEncoder().encode(JSON.stringify(value)));
  }

  /** What `putJson` was given. */
  json<Value>(block: Block): Value {
    return JSON.parse(new TextDecoder().decode(this.bytes(block)));
  }

  readInto(block: Block, into: Uint8Array): void {
    if (block.bytes) into.set(block.bytes);
    else this.scratch!.read(block.start!, into.subarray(0, block.byteLength));
  }

  /** The block's bytes, which must not be changed. */
  bytes(block: Block): Uint8Array {
    if (block.bytes) return block.bytes;
    const bytes = new Uint8Array(block.byteLength);
    this.readInto(block, bytes);
    return bytes;
  }

  words(block: Block): Int32Array {
    return new Int32Array(this.bytes(block).buffer);
  }

  /** Gives back the memory or the disk space of a block that will not be read again. */
  free(block: Block): void {
    if (block.bytes) this.#room += block.byteLength;
    else if (block.start !== undefined) this.#disk.giveBack(block.start, block.byteLength);
    block.bytes = block.start = undefined;
  }
}
