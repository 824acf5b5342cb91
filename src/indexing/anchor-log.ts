import { withRoom } from "../core/arrays.js";
import { neighborsOf } from "../linking/spelling.js";
import type { Document } from "../text/document.js";
import type { Block, Spool } from "./spool.js";

/** Anchors are slices, which keep their documents in memory for as long as they wait here. */
const BATCH_LINKS = 2 ** 12;
const BATCH_CHARACTERS = 2 ** 20;

export interface LinkBatch {
  anchors: string[];
  titles: string[];
  /** For each link, its document's number and `neighborsOf` its anchor. */
  places: ArrayLike<number>;
}

/** Every link as it was written. The tape has only the lower-case words, and only the common targets. */
export class AnchorLog {
  documents = 0;
  links = 0;
  #hasLinks: Uint8Array = new Uint8Array(0);
  readonly #blocks: [texts: Block, places: Block][] = [];
  #batch = { anchors: [] as string[], titles: [] as string[], places: [] as number[] };
  #characters = 0;

  constructor(private readonly spool: Spool) {}

  add({ text, links = [] }: Document): void {
    const { anchors, titles, places } = this.#batch;
    for (const [start, end, title] of links) {
      anchors.push(text.slice(start, end).trim());
      titles.push(title);
      places.push(this.documents, neighborsOf(text, start, end) | 0);
    }
    this.#hasLinks = withRoom(this.#hasLinks, this.documents + 1);
    this.#hasLinks[this.documents++] = +(links.length > 0);
    if (links.length === 0) return;
    this.links += links.length;
    this.#characters += text.length;
    if (anchors.length < BATCH_LINKS && this.#characters < BATCH_CHARACTERS) return;
    this.#blocks.push([this.spool.putJson([anchors, titles]), this.spool.put(new Int32Array(places))]);
    this.#batch = { anchors: [], titles: [], places: [] };
    this.#characters = 0;
  }

  hasLinks(document: number): boolean {
    return this.#hasLinks[document] === 1;
  }

  *[Symbol.iterator](): Generator<LinkBatch> {
    for (const [texts, places] of this.#blocks) {
      const [anchors, titles] = this.spool.json<string[][]>(texts);
      yield { anchors, titles, places: this.spool.words(places) };
    }
    if (this.#batch.anchors.length > 0) yield this.#batch;
  }
}
