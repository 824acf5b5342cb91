import { withRoom } from "../core/arrays.js";
import { LimitError } from "../core/errors.js";
import { Labels } from "../core/labels.js";
import type { Facts } from "./graph.js";

/** Their words, and the slots of a `FactSet`, are counted in 32 bits. */
const MAX_ROWS = 1_000_000_000;
const BATCH_ROWS = 256;

/** Gathers rows of labels as rows of ids. `take` ends one split, and only then are its labels all in the tables. */
export class Collector {
  readonly entities = new Labels();
  readonly relations = new Labels();
  /** Rows since the last `take`. */
  count = 0;
  /** Set it to an empty array to have the line of each row kept there. */
  lines?: Uint32Array;
  #triples: Facts = new Uint32Array(0);
  #isFalse: Uint8Array | undefined;
  /** The labels of the rows that have no ids yet. */
  #ends: string[] = [];
  #links: string[] = [];

  add(head: string, relation: string, tail: string, line = 0): void {
    if (this.lines) (this.lines = withRoom(this.lines, this.count + 1))[this.count] = line;
    this.#ends.push(head, tail);
    this.count++;
    if (this.#links.push(relation) === BATCH_ROWS) this.#flush();
  }

  /** Records what the source says of a row. Rows that it says nothing of are true. */
  mark(row: number, truth: boolean): void {
    this.#isFalse = withRoom(this.#isFalse ?? new Uint8Array(0), row + 1);
    this.#isFalse[row] = truth ? 0 : 1;
  }

  take(): { triples: Facts; truth?: Uint8Array } {
    this.#flush();
    const triples = this.#triples.slice(0, 3 * this.count);
    const isFalse = this.#isFalse;
    const truth = isFalse && new Uint8Array(this.count).map((_, row) => (isFalse[row] ? 0 : 1));
    [this.count, this.#triples, this.#isFalse] = [0, new Uint32Array(0), undefined];
    return truth ? { triples, truth } : { triples };
  }

  #flush(): void {
    if (this.count > MAX_ROWS) throw new LimitError(`The input passes the limit of ${MAX_ROWS} facts.`);
    const ends = this.entities.addAll(this.#ends);
    const links = this.relations.addAll(this.#links);
    const triples = (this.#triples = withRoom(this.#triples, 3 * this.count));
    for (let row = 0, at = 3 * (this.count - links.length); row < links.length; row++) {
      triples[at++] = ends[2 * row];
      triples[at++] = links[row];
      triples[at++] = ends[2 * row + 1];
    }
    [this.#ends, this.#links] = [[], []];
  }
}
