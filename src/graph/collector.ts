import { LimitError } from "../core/errors.js";
import { Labels } from "../core/labels.js";
import { withRoom } from "../core/strings.js";
import type { Facts } from "./graph.js";

/** Their words must fit one typed array. */
const MAX_ROWS = 1_000_000_000;

/** Gathers rows of labels as rows of ids. Readers add to it, and `take` ends one split. */
export class Collector {
  readonly entities = new Labels();
  readonly relations = new Labels();
  /** Rows since the last `take`. */
  count = 0;
  #triples: Facts = new Uint32Array(0);
  #isFalse: Uint8Array | undefined;

  add(head: string, relation: string, tail: string): void {
    const at = 3 * this.count++;
    if (this.count > MAX_ROWS) throw new LimitError(`The input passes the limit of ${MAX_ROWS} facts.`);
    const triples = (this.#triples = withRoom(this.#triples, at + 3));
    triples[at] = this.entities.add(head);
    triples[at + 1] = this.relations.add(relation);
    triples[at + 2] = this.entities.add(tail);
  }

  /** Records what the source says of a row. Rows that it says nothing of are true. */
  mark(row: number, truth: boolean): void {
    this.#isFalse = withRoom(this.#isFalse ?? new Uint8Array(0), row + 1);
    this.#isFalse[row] = truth ? 0 : 1;
  }

  take(): { triples: Facts; truth?: Uint8Array } {
    const triples = this.#triples.slice(0, 3 * this.count);
    const isFalse = this.#isFalse;
    const truth = isFalse && new Uint8Array(this.count).map((_, row) => (isFalse[row] ? 0 : 1));
    [this.count, this.#triples, this.#isFalse] = [0, new Uint32Array(0), undefined];
    return truth ? { triples, truth } : { triples };
  }
}
