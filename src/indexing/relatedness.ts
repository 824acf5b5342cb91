import { mix } from "../core/random.js";
import type { Job } from "./job.js";
import { type Matrix, PairCounter, RowReader } from "./sparse.js";

/** A longer list of links is sampled, which bounds the memory of an entity and the time of a comparison. */
const SAMPLE = 256;

type Log = (x: number) => number;

/** Each entity's neighbours in one direction, as sorted hashes: all of them, or the smallest `SAMPLE`. */
class Neighbours {
  readonly sizes: Uint32Array;
  readonly #starts: Uint32Array;
  readonly #hashes: Uint32Array;

  constructor(job: Job, labels: number, matrix: Matrix) {
    this.sizes = new Uint32Array(labels);
    for (const rows = new RowReader(job, matrix); rows.next();) this.sizes[rows.row] = (rows.end - rows.start) / 2;
    this.#starts = new Uint32Array(labels + 1);
    this.sizes.forEach((size, id) => (this.#starts[id + 1] = this.#starts[id] + Math.min(size, SAMPLE)));
    this.#hashes = new Uint32Array(this.#starts[labels]);
    for (const rows = new RowReader(job, matrix, true); rows.next();) {
      const hashes = new Uint32Array(this.sizes[rows.row]).map((_, at) => mix(rows.words[rows.start + 2 * at] + 1));
      this.#hashes.set(hashes.sort().subarray(0, SAMPLE), this.#starts[rows.row]);
    }
  }

  /** How many neighbours two entities share. It is an estimate where either list is sampled. */
  shared(a: number, b: number): number {
    const hashes = this.#hashes;
    const [endA, endB] = [this.#starts[a + 1], this.#starts[b + 1]];
    let shared = 0;
    for (let atA = this.#starts[a], atB = this.#starts[b]; atA < endA && atB < endB;) {
      const first = hashes[atA];
      const second = hashes[atB];
      shared += +(first === second);
      atA += +(first <= second);
      atB += +(second <= first);
    }
    return Math.min(shared / Math.min(this.#coverage(a), this.#coverage(b)), this.sizes[a], this.sizes[b]);
  }

  /** The share of all hashes over which an entity's list is complete. */
  #coverage(id: number): number {
    return this.sizes[id] > SAMPLE ? this.#hashes[this.#starts[id + 1] - 1] / 2 ** 32 : 1;
  }
}

/** Calls back with the two ends of every link, which may repeat. */
export type Links = (visit: (from: number, to: number) => void) => Promise<void>;

/**
 * Milne and Witten's measure, from 0 to 1, as the mean over incoming and outgoing links:
 * 1 − (log max(|A|, |B|) − log |A ∩ B|) / (log N − log min(|A|, |B|)).
 */
export async function linkRelatedness(job: Job, labels: number, links: Links, log: Log) {
  const [outgoing, incoming] = [new PairCounter(job, labels), new PairCounter(job, labels)];
  await links((from, to) => {
    outgoing.add(from, to);
    incoming.add(to, from);
  });
  const targets = new Neighbours(job, labels, await outgoing.finish());
  const sources = new Neighbours(job, labels, await incoming.finish());
  const entities = targets.sizes.reduce((count, size, id) => count + +(size + sources.sizes[id] > 0), 0);

  function relate(neighbours: Neighbours, a: number, b: number): number {
    const shared = neighbours.shared(a, b);
    if (shared === 0) return 0;
    const larger = Math.max(neighbours.sizes[a], neighbours.sizes[b]);
    const smaller = Math.min(neighbours.sizes[a], neighbours.sizes[b]);
    return shared === larger ? 1 : Math.max(0, 1 - log(larger / shared) / log(entities / smaller));
  }
  return (a: number, b: number): number => (relate(targets, a, b) + relate(sources, a, b)) / 2;
}
