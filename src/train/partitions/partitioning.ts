// Which partition an entity is in, and which bucket a fact.
//
// A bucket is the facts between two partitions, in either direction. Buckets come in rounds, as the games of a
// round-robin tournament do: those of a round share no partition, and all the rounds have each pair once. Facts within
// a partition are dealt among its buckets.
import { indices } from "../../core/arrays.js";
import { mix, Random } from "../../core/random.js";

/** Each run of as many ids as there are partitions is dealt out in one of this many orders. */
const ORDERS = 256;

export class Partitioning {
  /** The rows of each partition. In some, the last belongs to no entity. */
  readonly rows: number;
  readonly rounds: number;
  /** In a round. With an odd count, the first has one partition, and facts only if that is the only one. */
  readonly buckets: number;
  readonly #orders: Uint32Array;

  constructor(
    readonly entityCount: number,
    readonly count: number,
  ) {
    this.rows = Math.ceil(entityCount / count);
    this.buckets = Math.ceil(count / 2);
    this.rounds = 2 * this.buckets - 1;
    this.#orders = new Uint32Array(ORDERS * count);
    for (let order = 0; order < ORDERS; order++)
      this.#orders.set(new Random(order).shuffle(indices(count)), order * count);
  }

  rowOf(id: number): number {
    return Math.floor(id / this.count);
  }

  /** Ids follow the order of a file, so every partition takes its share of each stretch of them. */
  partitionOf(id: number): number {
    const row = this.rowOf(id);
    return this.#orders[(mix(row) % ORDERS) * this.count + id - row * this.count];
  }

  /** The partitions of a round's bucket, in the order in which their rows lie in memory. */
  partitionsOf(round: number, bucket: number): number[] {
    const { rounds, count } = this;
    const pair = bucket === 0 ? [round, rounds] : [(round + bucket) % rounds, (round + rounds - bucket) % rounds];
    return pair.filter((partition) => partition < count);
  }

  roundOf(head: number, tail: number): number {
    const { rounds, buckets, count } = this;
    const first = this.partitionOf(head);
    const second = this.partitionOf(tail);
    if (first === second) {
      // With an odd count, a partition sits out the round of its own number.
      const choices = Math.max(1, count - 1);
      return (first + 1 + (mix(mix(head) + tail) % choices)) % rounds;
    }
    return Math.max(first, second) === rounds ? Math.min(first, second) : ((first + second) * buckets) % rounds;
  }

  /** The bucket of a round that has this entity. */
  bucketOf(round: number, id: number): number {
    const { rounds } = this;
    const partition = this.partitionOf(id);
    const ahead = partition === rounds ? 0 : (partition - round + rounds) % rounds;
    return Math.min(ahead, rounds - ahead);
  }

  /** An entity's row among those of a bucket, whose first partition is given. */
  placeOf(id: number, first: number): number {
    return this.rowOf(id) + (this.partitionOf(id) === first ? 0 : this.rows);
  }
}
