// The fourth stage: each label's memory becomes the weighted sum of its contexts' index vectors.
import { mix } from "../core/random.js";
import { LINE_BYTES, STRIP } from "../kernels/abi/indexing.js";
import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import type { Task } from "../kernels/thread.js";
import { widthOf } from "./budget.js";
import type { Job } from "./job.js";
import type { Settings } from "./settings.js";
import { mostPieceEntries } from "./sparse.js";
import type { Block } from "./spool.js";
import {
  accumulateTask,
  BLOCK_ROWS,
  type Blocks,
  drawIndexTask,
  gramTask,
  type Tables,
  transformTask,
} from "./tasks.js";
import type { Vocabulary } from "./vocabulary.js";
import type { WeighedSource } from "./weighing.js";
import { planWhitening } from "./whitening.js";

/** The entries of a sparse index vector. 1/√16 is exact in 16 bits. */
const NONZEROS = 16;
/** More favours analogies, and less the finding of synonyms. */
const AXIS_POWER = 0.35;
/** The Gram matrix is summed in this many parts, however many threads there are. */
const GRAM_PARTS = 16;
const PIECES_A_BATCH = 8;
const BLOCKS_A_TASK = 16 * GRAM_PARTS;
const LABELS_A_THREAD = 1000;

/** 64 bits from the label and the seed alone, so that runs over other text give it the same index vector. */
export function indexKey(label: string, seed: number): [number, number] {
  let low = mix(seed + 1);
  let high = mix(~seed);
  for (let at = 0; at < label.length; at++) {
    low = mix(low + label.charCodeAt(at));
    high = mix(high ^ low) + 1;
  }
  return [low, high];
}

function planMemory(job: Job, labels: number, sources: readonly WeighedSource[], threads: number) {
  const width = widthOf(job.settings);
  const rows = Math.ceil(labels / BLOCK_ROWS) * BLOCK_ROWS;
  const area = job.settings.method === "reflective" ? width * width : 0;
  const layout = new Layout("Accumulating", "Use a smaller --dim or --memory, or fewer threads.");
  const tables: Tables = {
    labels,
    width,
    strips: layout.bytes((rows * LINE_BYTES * width) / STRIP),
    stripBytes: rows * LINE_BYTES,
    memories: layout.words(rows * width),
    scratch: Array.from({ length: threads }, () => layout.words(BLOCK_ROWS * width + area)),
  };
  const batchBytes = Math.min(
    8 * Math.max(PIECES_A_BATCH * job.budget.pieceEntries, mostPieceEntries(job, labels)),
    Math.max(...sources.flatMap(({ bands }) => bands.map(bytesOf))),
  );
  const regions = {
    keys: layout.words(2 * labels),
    batch: layout.bytes(batchBytes),
    batchBytes,
    sums: Array.from({ length: GRAM_PARTS }, () => layout.words(area)),
    matrix: layout.words(area),
    lengths: layout.words(2 * width),
  };
  return { layout, tables, regions };
}

const bytesOf = (pieces: readonly Block[]) => pieces.reduce((sum, { byteLength }) => sum + byteLength, 0);

/** Holds the tables and the threads, so that it can run again with other weights. Call `stop` when done. */
export class Accumulator {
  private constructor(
    private readonly job: Job,
    private readonly sources: readonly WeighedSource[],
    readonly team: Team,
    readonly tables: Tables,
    private readonly regions: ReturnType<typeof planMemory>["regions"],
  ) {}

  static async start(job: Job, { labels }: Vocabulary, sources: readonly WeighedSource[]): Promise<Accumulator> {
    const threads = countThreads(job.platform, job.options, labels.size / LABELS_A_THREAD);
    const { layout, tables, regions } = planMemory(job, labels.size, sources, threads);
    const team = await Team.start(job.platform, layout, threads, job.options);
    const keys = team.machine.words(regions.keys, 2 * labels.size);
    for (let id = 0; id < labels.size; id++) keys.set(indexKey(labels.at(id), job.settings.seed), 2 * id);
    return new Accumulator(job, sources, team, tables, regions);
  }

  /**
   * Fills the memories. `reflective` whitens them and accumulates again with them as the index vectors, which is a
   * randomised SVD, and ends with each axis as long as its singular value to `AXIS_POWER`.
   */
  async run(weights: Settings["weights"] = this.job.settings.weights): Promise<void> {
    const { method, dim, passes, index } = this.job.settings;
    const { width } = this.tables;
    const { exp, log } = this.team.machine.kernels;
    await this.#overBlocks(drawIndexTask, {
      keys: this.regions.keys,
      dim: method === "reflective" ? width : dim,
      nonzeros: index === "sparse" ? NONZEROS : 0,
    });
    for (let pass = 1; pass <= passes; pass++) {
      await this.#accumulate(weights, `pass ${pass} of ${passes}`);
      if (method !== "reflective") return;
      const last = pass === passes;
      const { sums, matrix } = this.regions;
      await this.#overBlocks(gramTask, { sums });
      const lengthOf = last ? (value: number) => exp(AXIS_POWER * log(value)) : () => 1;
      planWhitening(this.team.machine, { width, ...this.regions }, last ? dim : width, lengthOf);
      await this.#overBlocks(transformTask, { matrix, toIndex: !last });
    }
  }

  stop(): void {
    this.team.stop();
  }

  async #accumulate(weights: Settings["weights"], stage: string): Promise<void> {
    const { job, team, tables } = this;
    const { machine } = team;
    const { batch, batchBytes } = this.regions;
    const sources = this.sources.filter(({ name }) => weights[name] > 0);
    const total = bytesOf(sources.flatMap(({ bands }) => bands.flat()));
    let done = 0;
    for (const { name, bands } of sources) {
      for (const band of bands) {
        for (let next = 0; next < band.length;) {
          await job.step(stage, done / total);
          const pieces: [number, number][] = [];
          for (let used = 0; next < band.length && used + band[next].byteLength <= batchBytes; next++) {
            const { byteLength } = band[next];
            job.spool.readInto(band[next], machine.bytes(batch + used, byteLength));
            pieces.push([batch + used, byteLength]);
            used += byteLength;
            done += byteLength;
          }
          await team.run(accumulateTask, { ...tables, pieces, weight: weights[name] });
        }
      }
    }
    await job.step(stage, 1);
  }

  async #overBlocks<Work>(task: Task<Tables & Blocks & Work, void>, work: NoInfer<Work>): Promise<void> {
    const blocks = Math.ceil(this.tables.labels / BLOCK_ROWS);
    for (let first = 0; first < blocks; first += BLOCKS_A_TASK) {
      await this.team.run(task, { ...this.tables, ...work, first, end: Math.min(blocks, first + BLOCKS_A_TASK) });
    }
  }
}
