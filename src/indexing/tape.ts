import { NONE } from "./lexicon.js";
import type { Block, Spool } from "./spool.js";

/** What an entry of the tape is. The first three are tokens, and the others end a context window. */
export const Tag = { word: 0, anchorWord: 1, link: 2, lineBreak: 3, document: 4 } as const;

export const tagOf = (entry: number): number => entry & 7;
/** The word, the link's target, or the document's entity. `NONE` where there is none. */
export const idOf = (entry: number): number => entry >> 3;

const BLOCK_ENTRIES = 2 ** 18;

/** Entries that were written under one numbering of the labels, and the table that leads out of that numbering. */
interface Reel {
  blocks: Block[];
  ids: Block;
}

/** The corpus as label ids, so that it is parsed once and can be replayed, even if it came down a pipe. */
export class Tape {
  length = 0;
  readonly #reels: Reel[] = [];
  #blocks: Block[] = [];
  readonly #buffer = new Int32Array(BLOCK_ENTRIES);
  #filled = 0;

  constructor(private readonly spool: Spool) {}

  write(tag: number, id: number): void {
    this.#buffer[this.#filled++] = (id << 3) | tag;
    if (this.#filled === BLOCK_ENTRIES) this.#flush();
  }

  /** Records that what was label `id` is `ids[id]` from now on. */
  renumber(ids: Int32Array): void {
    this.#flush();
    this.#reels.push({ blocks: this.#blocks, ids: this.spool.put(ids) });
    this.#blocks = [];
  }

  /** Ends the writing with a last renumbering, and makes every reel's table lead straight to its result. */
  close(ids: Int32Array): void {
    this.renumber(ids);
    for (const reel of this.#reels.toReversed().slice(1)) {
      const later = ids;
      ids = this.spool.words(reel.ids).map((id) => (id === NONE ? NONE : later[id]));
      this.spool.free(reel.ids);
      reel.ids = this.spool.put(ids);
    }
  }

  /** The entries of a closed tape, a block at a time. Each block overwrites the one before it. */
  *replay(): Generator<{ entries: Int32Array; fraction: number }> {
    const buffer = new Int32Array(BLOCK_ENTRIES);
    let done = 0;
    for (const reel of this.#reels) {
      const ids = this.spool.words(reel.ids);
      for (const block of reel.blocks) {
        this.spool.readInto(block, new Uint8Array(buffer.buffer));
        const entries = buffer.subarray(0, block.byteLength / 4);
        renumberEntries(entries, ids);
        yield { entries, fraction: (done += entries.length) / this.length };
      }
    }
  }

  /** Gives back the space of a closed tape, which cannot be replayed after that. */
  free(): void {
    for (const { blocks, ids } of this.#reels) for (const block of [...blocks, ids]) this.spool.free(block);
  }

  #flush(): void {
    if (this.#filled > 0) this.#blocks.push(this.spool.put(this.#buffer.subarray(0, this.#filled)));
    this.length += this.#filled;
    this.#filled = 0;
  }
}

function renumberEntries(entries: Int32Array, ids: Int32Array): void {
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at];
    if (entry >= 0) entries[at] = (ids[idOf(entry)] << 3) | tagOf(entry);
  }
}
