// The fourth stage: each label's memory becomes the weighted sum of its contexts' index vectors.
import type { Floats } from "../core/floats.js";
import { sum } from "../core/numbers.js";
import { LINE_BYTES } from "../kernels/abi/indexing.js";
import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import { widthOf } from "./budget.js";
import type { Job } from "./job.js";
import type { Partitioning } from "./partitioning.js";
import type { Block } from "./spool.js";
import {
  accumulateTask,
  type Band,
  BLOCK_ROWS,
  clearTask,
  drawIndexTask,
  gramTask,
  type Tables,
  transformTask,
} from "./tasks.js";
import type { Tile } from "./tiles.js";

/** The entries of a sparse index vector. 1/√16 is exact in 16 bits. */
const NONZEROS = 16;
/** A band's Gram matrix is summed in this many parts, however many threads there are. */
const GRAM_PARTS = 16;
const PIECES_A_BATCH = 8;
const LABELS_A_THREAD = 1000;

function planMemory({ settings, budget }: Job, partitioning: Partitioning, threads: number) {
  const { bandRows } = partitioning;
  const width = widthOf(settings);
  const isReflective = settings.method === "reflective";
  const area = isReflective ? width * width : 0;
  const bands = partitioning.bandsOf(0).length;
  const advice = "Use a smaller --dim or a higher --min-count, or accumulate with more --partitions.";
  const layout = new Layout("Accumulating", advice);
  const tables: Tables = {
    width,
    stripBytes: bandRows * LINE_BYTES,
    scratch: Array.from({ length: threads }, () => layout.words(BLOCK_ROWS * width + area)),
  };
  // Two coordinates of an index vector share a word.
  const indexWords = (bandRows * width) / 2;
  const batchBytes = 8 * PIECES_A_BATCH * budget.pieceEntries;
  const regions = {
    memories: layout.words(partitioning.rowsOf(0) * width),
    keys: layout.words(2 * bandRows),
    index: layout.words(indexWords),
    indexWords,
    nextIndex: layout.words(isReflective ? bands * indexWords : 0),
    batch: layout.bytes(batchBytes),
    batchBytes,
    sums: Array.from({ length: GRAM_PARTS }, () => layout.words(area)),
    grams: layout.words(bands * area),
    matrix: layout.words(area),
  };
  return { layout, tables, regions };
}

/**
 * Holds the memories of one partition, and the index vectors of one band at a time. The arrays that it returns are
 * views, which last until the same method is called again. Call `stop` when done.
 */
export class Accumulator {
  #partition = 0;

  private constructor(
    private readonly job: Job,
    private readonly partitioning: Partitioning,
    private readonly team: Team,
    private readonly tables: Tables,
    private readonly regions: ReturnType<typeof planMemory>["regions"],
  ) {}

  static async start(job: Job, partitioning: Partitioning): Promise<Accumulator> {
    const threads = countThreads(job.platform, job.options, partitioning.labels / LABELS_A_THREAD);
    const { layout, tables, regions } = planMemory(job, partitioning, threads);
    const team = await Team.start(job.platform, layout, threads, job.options);
    return new Accumulator(job, partitioning, team, tables, regions);
  }

  get memories(): Float32Array {
    const { partitioning, team, tables, regions } = this;
    return team.machine.floats(regions.memories, partitioning.rowsOf(this.#partition) * tables.width);
  }

  /** Takes up a partition, with empty memories. */
  async clear(partition: number): Promise<void> {
    this.#partition = partition;
    for (const band of this.#bands()) await this.team.run(clearTask, band);
  }

  /** Takes up a partition, with these memories. They may be its own still. */
  load(partition: number, given: Floats): void {
    this.#partition = partition;
    const { memories } = this;
    if (given instanceof Float32Array && given.buffer === memories.buffer) return;
    const step = this.partitioning.bandRows * this.tables.width;
    for (let at = 0; at < given.length; at += step) {
      memories.set(given.subarray(at, Math.min(given.length, at + step)), at);
    }
  }

  /** Makes the random index vectors of these keys the ones in use. */
  async drawIndex(keys: Uint32Array): Promise<void> {
    const { team, tables, regions } = this;
    const { method, dim, index } = this.job.settings;
    team.machine.words(regions.keys, keys.length).set(keys);
    await team.run(drawIndexTask, {
      ...tables,
      keys: regions.keys,
      labels: keys.length / 2,
      strips: regions.index,
      dim: method === "reflective" ? tables.width : dim,
      nonzeros: index === "sparse" ? NONZEROS : 0,
    });
  }

  /** Makes one band of what `transformToIndex` gave the index vectors in use. */
  loadIndex(given: Floats, place: number): void {
    const { index, indexWords } = this.regions;
    this.team.machine.floats(index, indexWords).set(given.subarray(place * indexWords, (place + 1) * indexWords));
  }

  /** Adds tiles of one source, whose columns are the band in use. `onBatch` is told how many bytes are next. */
  async add(
    tiles: readonly Tile[],
    weight: number,
    readInto: (piece: Block, into: Uint8Array) => void,
    onBatch: (bytes: number) => Promise<void>,
  ): Promise<void> {
    const { team, tables } = this;
    const { batch, batchBytes, index } = this.regions;
    for (let next = 0; next < tiles.length;) {
      const pieces: [number, number, number][] = [];
      for (let used = 0; next < tiles.length && used + tiles[next].piece.byteLength <= batchBytes; next++) {
        const { piece, rowBand } = tiles[next];
        readInto(piece, team.machine.bytes(batch + used, piece.byteLength));
        pieces.push([batch + used, piece.byteLength, this.#memoriesOf(rowBand)]);
        used += piece.byteLength;
      }
      await onBatch(sum(pieces.map(([, bytes]) => bytes)));
      await team.run(accumulateTask, { ...tables, strips: index, pieces, weight });
    }
  }

  /** MᵀM of each band's memories, one after another. */
  async grams(): Promise<Float32Array> {
    const { machine } = this.team;
    const { sums, grams } = this.regions;
    const area = this.tables.width ** 2;
    const bands = this.#bands();
    const result = machine.floats(grams, bands.length * area).fill(0);
    for (const [place, band] of bands.entries()) {
      await this.team.run(gramTask, { ...band, sums });
      for (const part of sums) machine.kernels.addScaled(part, 1, grams + 4 * area * place, 4 * area);
    }
    return result;
  }

  /** Multiplies the memories by a square matrix. */
  async transform(given: Float32Array): Promise<void> {
    const matrix = this.#place(given);
    for (const band of this.#bands()) await this.team.run(transformTask, { ...band, matrix });
  }

  /** The memories times a square matrix, as index vectors in strips. The floats only carry their bits. */
  async transformToIndex(given: Float32Array): Promise<Float32Array> {
    const { nextIndex, indexWords } = this.regions;
    const matrix = this.#place(given);
    const bands = this.#bands();
    for (const [place, band] of bands.entries()) {
      await this.team.run(transformTask, { ...band, matrix, strips: nextIndex + 4 * indexWords * place });
    }
    return this.team.machine.floats(nextIndex, bands.length * indexWords);
  }

  /** Brings each memory to length 1, and returns each band's sum of them. `weightOf` takes a label's id. */
  normalize(weightOf: (id: number) => number): Float32Array {
    const { partitioning, tables } = this;
    const { machine } = this.team;
    const { width, scratch } = tables;
    const bands = partitioning.bandsOf(this.#partition);
    const sums = new Float32Array(bands.length * width);
    for (const [place, band] of bands.entries()) {
      const [first, end] = partitioning.rangeOf(band);
      const memories = this.#memoriesOf(band);
      const total = machine.floats(scratch[0], width).fill(0);
      machine.kernels.normalizeRows(memories, end - first, 4 * width);
      for (let id = first; id < end; id++) {
        machine.kernels.addScaled(memories + 4 * width * (id - first), weightOf(id), scratch[0], 4 * width);
      }
      sums.set(total, place * width);
    }
    return sums;
  }

  stop(): void {
    this.team.stop();
  }

  #memoriesOf(band: number): number {
    const { partitioning, tables, regions } = this;
    return regions.memories + 4 * tables.width * partitioning.bandRows * partitioning.placeOf(band);
  }

  #bands(): (Tables & Band)[] {
    return this.partitioning.bandsOf(this.#partition).map((band) => {
      const [first, end] = this.partitioning.rangeOf(band);
      return { ...this.tables, memories: this.#memoriesOf(band), labels: end - first };
    });
  }

  /** Puts the matrix where the tasks can read it, and returns where that is. */
  #place(matrix: Float32Array): number {
    this.team.machine.floats(this.regions.matrix, matrix.length).set(matrix);
    return this.regions.matrix;
  }
}
