import { LimitError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { padded } from "../kernels/abi/blocks.js";
import { mostSketchedFloats } from "../kernels/abi/vectors.js";
import { clearHeaps, heapBytes, readHeap, type Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { answerAnalogies, type BatchOptions, type Given, nearestToEach } from "./batch.js";
import { Sketch } from "./sketch.js";
import { BLOCK_ROWS, comparatorOf, Stage } from "./stage.js";
import { idsOf, type Kind, type Table } from "./table.js";

/** A query for more neighbours than this gets a memory of its own. */
const MOST_TOP = 1024;
/** Fewer floats than this are scanned in well under a millisecond. */
const LEAST_SKETCHED_FLOATS = 2 ** 19;

/** The rows of one kind, or all. */
interface Pool {
  ids: Uint32Array;
  searched: boolean;
  sketch?: Promise<Sketch | undefined>;
}

function plan(table: Table) {
  const layout = new Layout("A query", "Use shorter vectors.");
  const stage = new Stage(table, layout);
  return {
    layout,
    stage,
    query: layout.bytes(stage.rowBytes),
    block: layout.bytes(BLOCK_ROWS * stage.rowBytes),
    scores: layout.words(BLOCK_ROWS),
    heap: layout.bytes(heapBytes(1, MOST_TOP)),
  };
}

/** Arithmetic on a table's rows, by id. Every score is exact. Calls share scratch space, so none waits while using it. */
export class Space {
  readonly #pools = new Map<Kind | undefined, Pool>();

  private constructor(
    private readonly platform: Platform,
    private readonly table: Table,
    private readonly options: RunOptions,
    private readonly at: ReturnType<typeof plan>,
    private readonly machine: Machine,
  ) {}

  static async of(platform: Platform, table: Table, { threads, kernels }: RunOptions): Promise<Space> {
    const at = plan(table);
    return new Space(platform, table, { threads, kernels }, at, await Machine.start(at.layout, { kernels }));
  }

  /** Σ weight · row, where under the cosine each row has unit length. */
  combine(ids: readonly number[], weights: readonly number[]): Float32Array {
    const { machine, at } = this;
    const { rowBytes } = at.stage;
    machine.bytes(at.query, rowBytes).fill(0);
    ids.forEach((id, index) => {
      at.stage.rows(machine, [id], at.block);
      machine.kernels.addScaled(at.block, weights[index], at.query, rowBytes);
    });
    return machine.floats(at.query, this.table.dim).slice();
  }

  /** The vector's score against each of the others. */
  compare(vector: Float32Array, others: readonly Float32Array[], metric = this.table.metric): number[] {
    const { machine, at } = this;
    const score = machine.floats(at.scores, 1);
    at.stage.vectors(machine, [vector], at.query, metric);
    return others.map((other) => {
      at.stage.vectors(machine, [other], at.block, metric);
      machine.kernels.scorePairs(comparatorOf(metric), at.query, 0, at.block, 1, at.stage.rowBytes, at.scores);
      return score[0];
    });
  }

  /** Each vector's summed score against all the others. The odd one out has the lowest. */
  cohesion(vectors: readonly Float32Array[]): number[] {
    return vectors.map((vector, index) =>
      this.compare(vector, vectors.toSpliced(index, 1)).reduce((sum, score) => sum + score, 0),
    );
  }

  /** The `top` best rows of a kind, or of all. Of equal scores, the lower id is the better. */
  async nearest(vector: Float32Array, top: number, kind?: Kind): Promise<Scored[]> {
    const pool = this.#pool(kind);
    top = Math.min(top, pool.ids.length);
    if (top === 0 || top > MOST_TOP) return (await this.nearestToEach([vector], top, pool.ids))[0];
    // A sketch costs about one scan, so it pays only if there is a second query.
    const sketch = pool.searched ? await (pool.sketch ??= this.#sketch(pool.ids)) : undefined;
    pool.searched = true;
    const shortlist = sketch?.shortlist(vector, top, (ids) => this.#scan(vector, top, ids).at(-1)?.score ?? -Infinity);
    return this.#scan(vector, top, shortlist ?? pool.ids);
  }

  nearestToEach(vectors: readonly Float32Array[], top: number, among: Uint32Array, options?: BatchOptions) {
    return nearestToEach(this.platform, this.table, vectors, top, among, this.#with(options));
  }

  analogies(questions: readonly Given[], top: number, among: Uint32Array, options?: BatchOptions) {
    return answerAnalogies(this.platform, this.table, questions, top, among, this.#with(options));
  }

  #with({ signal, onProgress }: BatchOptions = {}): BatchOptions {
    return { ...this.options, signal, onProgress };
  }

  #pool(kind?: Kind): Pool {
    if (kind === "entity" && !this.table.kinds) kind = undefined;
    return this.#pools.getOrInsertComputed(kind, () => ({ ids: idsOf(this.table, kind), searched: false }));
  }

  /** Undefined where a sketch would not help, or does not fit the memory: a scan gives the same answer. */
  async #sketch(ids: Uint32Array): Promise<Sketch | undefined> {
    const { dim, metric } = this.table;
    if (dim > mostSketchedFloats(comparatorOf(metric)) || ids.length * dim < LEAST_SKETCHED_FLOATS) return undefined;
    return Sketch.of(this.table, ids, MOST_TOP, this.options).catch((error) =>
      error instanceof LimitError ? undefined : Promise.reject(error),
    );
  }

  #scan(vector: Float32Array, top: number, ids: Uint32Array): Scored[] {
    const { machine, at } = this;
    const comparator = comparatorOf(this.table.metric);
    at.stage.vectors(machine, [vector], at.query);
    clearHeaps(machine, at.heap, 1, top);
    for (let first = 0; first < ids.length; first += BLOCK_ROWS) {
      const own = ids.subarray(first, first + BLOCK_ROWS);
      at.stage.rows(machine, own, at.block);
      machine.floats(at.scores, padded(own.length)).fill(-Infinity, own.length);
      machine.kernels.scorePairs(comparator, at.query, 0, at.block, own.length, at.stage.rowBytes, at.scores);
      machine.kernels.keepBest(at.scores, 1, own.length, 0, comparator, 0, 0, 0, first, top, at.heap);
    }
    return readHeap(machine, at.heap, 0, top).map(({ id, score }) => ({ id: ids[id], score }));
  }
}
