import { withRoom } from "../core/arrays.js";
import { ENTITY, type Lexicon } from "./lexicon.js";
import type { Block, Spool } from "./spool.js";

const BATCH = 2 ** 15;
/** How many redirects in a row are found through titles that nothing links to. MediaWiki itself follows one. */
const ROUNDS = 4;

/** Other names for entities. They wait in the spool, since a redirect may come long after the links to it. */
export class Redirects {
  count = 0;
  readonly #blocks: Block[] = [];
  #batch: [from: string, to: string][] = [];

  constructor(private readonly spool: Spool) {}

  add(from: string, to: string): void {
    this.count++;
    if (this.#batch.push([from, to]) < BATCH) return;
    this.#blocks.push(this.spool.putJson(this.#batch));
    this.#batch = [];
  }

  *[Symbol.iterator](): Generator<[from: string, to: string]> {
    for (const block of this.#blocks) yield* this.spool.json<[string, string][]>(block);
    yield* this.#batch;
  }

  /** For each label, the one that it stands for: mostly itself. Its count moves there. A loop becomes one entity. */
  resolve(lexicon: Lexicon): Int32Array {
    // Each target is stored plus one, so that zero is no redirect.
    let targets = new Uint32Array(lexicon.size);
    const endOf = (id: number) => {
      let end = id;
      while (targets[end]) end = targets[end] - 1;
      // Shortening the chain keeps a long one from being walked again.
      for (let next; id !== end; id = next) [next, targets[id]] = [targets[id] - 1, end + 1];
      return end;
    };
    for (let round = 0, known = 0; round < ROUNDS && known < lexicon.size; round++) {
      known = lexicon.size;
      for (const [from, to] of this) {
        const id = lexicon.labels.find(from);
        if (id < 0 || targets[id]) continue;
        const target = lexicon.add(to, ENTITY, 0);
        targets = withRoom(targets, lexicon.size);
        if (endOf(target) !== id) targets[id] = target + 1;
      }
    }
    return Int32Array.from({ length: lexicon.size }, (_, id) => {
      const end = endOf(id);
      if (end === id) return id;
      lexicon.count(end, lexicon.counts[id]);
      lexicon.described[end] |= lexicon.described[id];
      return end;
    });
  }
}
