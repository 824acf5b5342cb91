// The rounds of an accumulation. Each has one part for each partition, and all that passes between them lies on a shelf.
import { allOf, type Floats } from "../core/floats.js";
import { sum } from "../core/numbers.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { Accumulator } from "./accumulator.js";
import { widthOf } from "./budget.js";
import { finishVectors, settle } from "./finish.js";
import type { Job } from "./job.js";
import type { Partitioning } from "./partitioning.js";
import type { Settings } from "./settings.js";
import type { Block } from "./spool.js";
import type { Tile } from "./tiles.js";
import type { Vocabulary } from "./vocabulary.js";
import type { WeighedSource } from "./weighing.js";
import { planWhitening } from "./whitening.js";

/** More favours analogies, and less the finding of synonyms. */
const AXIS_POWER = 0.5;

/** Memory or files. A `Ref` stands for some named arrays. */
export interface Shelf<Ref> {
  /** `role` is one lower-case word. */
  put(role: string, arrays: Record<string, Float32Array>): Promise<Ref>;
  get(ref: Ref, name: string): Promise<Floats>;
  /** Two words for each label, from `indexKeys`. */
  keys(): Promise<Uint32Array>;
  tallies(): Promise<Pick<Vocabulary, "counts" | "kinds">>;
  /** The tiles whose rows are this partition's. */
  pairsOf(partition: number): Promise<{ sources: WeighedSource[]; readInto(piece: Block, into: Uint8Array): void }>;
}

/** What a round starts from. */
export interface Standing<Ref> {
  round: number;
  /** What each part of the round before gave. */
  results: Ref[];
  whitening?: Ref;
}

export const firstStanding = <Ref>(): Standing<Ref> => ({ round: 0, results: [] });

function byColumnBand(tiles: readonly Tile[], bands: number): Tile[][] {
  const groups = Array.from({ length: bands }, (): Tile[] => []);
  for (const tile of tiles) groups[tile.columnBand].push(tile);
  return groups;
}

/**
 * `plain` and `weighted` take one round. A pass of `reflective` takes two: one fills the memories, and one whitens them
 * into the next pass's index vectors, which is a randomised SVD. The last ends with each axis as long as its singular
 * value to `AXIS_POWER`. Call `stop` when done.
 */
export class Schedule {
  readonly rounds: number;
  #accumulator?: Accumulator;

  constructor(
    private readonly job: Job,
    private readonly partitioning: Partitioning,
    private readonly weights: Settings["weights"] = job.settings.weights,
  ) {
    this.rounds = job.settings.method === "reflective" ? 2 * job.settings.passes : 1;
  }

  stageOf(round: number): string {
    return `pass ${1 + (round >> 1)} of ${this.job.settings.passes}`;
  }

  async part<Ref>(shelf: Shelf<Ref>, standing: Standing<Ref>, partition: number): Promise<Ref> {
    const { job, partitioning } = this;
    const { round, results, whitening } = standing;
    const accumulator = (this.#accumulator ??= await Accumulator.start(job, partitioning));
    const isLast = round === this.rounds - 1;
    if (whitening) {
      accumulator.load(partition, await shelf.get(results[partition], "memories"));
      const matrix = allOf(await shelf.get(whitening, "matrix"));
      if (!isLast) return shelf.put("index", { index: await accumulator.transformToIndex(matrix) });
      await accumulator.transform(matrix);
    } else {
      await this.#fill(accumulator, shelf, standing, partition);
      if (!isLast) return shelf.put("memories", { memories: accumulator.memories, grams: await accumulator.grams() });
    }
    return shelf.put("memories", settle(job.settings, partitioning, partition, accumulator, await shelf.tallies()));
  }

  /** What the next round starts from. After the last round, call `finish` instead. */
  async join<Ref>(shelf: Shelf<Ref>, { round, whitening }: Standing<Ref>, results: Ref[]): Promise<Standing<Ref>> {
    if (whitening) return { round: round + 1, results };
    const grams = await Promise.all(results.map((result) => shelf.get(result, "grams")));
    const matrix = await this.#whitening(grams, round === this.rounds - 2);
    return { round: round + 1, results, whitening: await shelf.put("whitening", { matrix }) };
  }

  /** The rows are made as they are read. */
  async finish<Ref>(shelf: Shelf<Ref>, results: Ref[], vocabulary: Vocabulary) {
    this.stop();
    const settled = results.map(async (result) => ({
      memories: await shelf.get(result, "memories"),
      filled: allOf(await shelf.get(result, "filled")),
      sums: allOf(await shelf.get(result, "sums")),
    }));
    return finishVectors(this.job, this.partitioning, vocabulary, await Promise.all(settled));
  }

  stop(): void {
    this.#accumulator?.stop();
    this.#accumulator = undefined;
  }

  async #fill<Ref>(accumulator: Accumulator, shelf: Shelf<Ref>, { round, results }: Standing<Ref>, partition: number) {
    const { job, partitioning, weights } = this;
    const pairs = await shelf.pairsOf(partition);
    const now = (job.settings.passes - 1 - (round >> 1)) % 2;
    const sources = pairs.sources.filter(({ name, turn = now }) => weights[name] > 0 && turn === now);
    const bands = sources.map(({ tiles }) => byColumnBand(tiles, partitioning.bands));
    const total = sum(sources.flatMap(({ tiles }) => tiles.map(({ piece }) => piece.byteLength)));
    let done = 0;
    const onBatch = async (bytes: number) => {
      await job.step(this.stageOf(round), (partition + done / total) / partitioning.count);
      done += bytes;
    };
    const keys = round === 0 ? await shelf.keys() : undefined;
    await accumulator.clear(partition);
    for (let band = 0; band < partitioning.bands; band++) {
      if (bands.every((tiles) => tiles[band].length === 0)) continue;
      const [first, end] = partitioning.rangeOf(band);
      if (keys) await accumulator.drawIndex(keys.subarray(2 * first, 2 * end));
      else {
        const index = await shelf.get(results[partitioning.partitionOf(band)], "index");
        accumulator.loadIndex(index, partitioning.placeOf(band));
      }
      for (const [at, { name }] of sources.entries()) {
        await accumulator.add(bands[at][band], weights[name], pairs.readInto, onBatch);
      }
    }
    await job.step(this.stageOf(round), (partition + 1) / partitioning.count);
  }

  async #whitening(grams: readonly Floats[], isLast: boolean): Promise<Float32Array> {
    const { job, partitioning } = this;
    const width = widthOf(job.settings);
    const area = width * width;
    const layout = new Layout("Whitening", "Use a smaller --dim.");
    const [gram, matrix] = [layout.words(area), layout.words(area)];
    const lengths = layout.words(2 * width);
    const machine = await Machine.start(layout, job.options);
    const { addScaled, exp, log } = machine.kernels;
    const result = machine.floats(matrix, area);
    for (let band = 0; band < partitioning.bands; band++) {
      const start = partitioning.placeOf(band) * area;
      result.set(grams[partitioning.partitionOf(band)].subarray(start, start + area));
      addScaled(matrix, 1, gram, 4 * area);
    }
    const lengthOf = isLast ? (value: number) => exp(AXIS_POWER * log(value)) : () => 1;
    planWhitening(machine, { width, sums: [gram], matrix, lengths }, isLast ? job.settings.dim : width, lengthOf);
    return result;
  }
}
