// The memory that workloads run on, and the random data in it.
import type { RunOptions } from "../core/options.js";
import { Random } from "../core/random.js";
import { Comparator, padded, scratchBytes } from "./abi/blocks.js";
import { LINE_BYTES, STRIP } from "./abi/indexing.js";
import { Layout } from "./layout.js";
import { Machine } from "./machine.js";

/** A name, the elements that one call handles, the call, and a region in which it may leave anything. */
export type Case = [name: string, elements: number, run: () => unknown, spoils?: number];

/** There are no more queries than rows. */
export interface Counts {
  queries: number;
  rows: number;
}

export const SAMPLES = 8;
export const TOP = 10;
export const WINDOW = 4;
export const TOKENS_A_ROW = 16;

const stripped = (dim: number) => STRIP * Math.ceil(dim / STRIP);

/** The words in each region. Every one is longer than its kernels need, so that a write past the end shows. */
function regionSizes(dim: number, { queries, rows }: Counts) {
  const list = padded(rows) + 16;
  const block = list * stripped(dim);
  const tokens = TOKENS_A_ROW * rows + 2 * WINDOW;
  const piece = 2 * (list + 2 * WINDOW * tokens);
  const each = <Name extends string>(words: number, ...names: Name[]) =>
    Object.fromEntries(names.map((name) => [name, words])) as Record<Name, number>;
  const floats = {
    ...each(block, "a", "b", "out", "gradients", "flawed"),
    ...each(2 * dim * dim + 64, "matrices", "matrixGradient"),
    ...each(queries * list, "scores", "products", "spent"),
    ...each(list, "weights", "targets", "answerScores", "ownScores", "accumulators"),
  };
  const others = {
    ...each(list, "ids", "sortedIds", "firsts", "counts", "ends", "owners"),
    ...each(4 * list, "ranges", "examples", "questions"),
    ...each(2 * (queries + 1) * TOP, "picks", "heaps"),
    ...each(tokens, "tokens", "positions"),
    ...each(piece, "piece", "newPiece"),
    ...each(block, "strips", "sketch"),
    ...each(2 * block, "moments"),
    marks: queries * list,
    /** The piece's bytes, the sketch's scale and the scores' tolerance. */
    results: 3,
  };
  return { floats, others };
}

type Sizes = ReturnType<typeof regionSizes>;
export type Region = keyof Sizes["floats"] | keyof Sizes["others"];

export class Workbench {
  /** `rows`, rounded up for kernels that take only a multiple of eight. */
  readonly panels: number;
  /** `dim`, rounded up for kernels that take only whole strips. */
  readonly wide: number;
  /** All that workloads read and write, less scratch space. It starts at `at.a`. */
  readonly data: Uint8Array;

  private constructor(
    readonly machine: Machine,
    /** In the order in which they lie. */
    readonly at: Record<Region | "scratch", number>,
    readonly dim: number,
    readonly queries: number,
    readonly rows: number,
  ) {
    this.panels = padded(rows);
    this.wide = stripped(dim);
    this.data = machine.bytes(at.a, at.scratch - at.a);
  }

  static async start(options: RunOptions, dim: number, counts: Counts): Promise<Workbench> {
    const layout = new Layout("The benchmark", "Use a smaller --dim.");
    const { floats, others } = regionSizes(dim, counts);
    const scratch = scratchBytes(2 * padded(counts.rows) + dim, 4 * stripped(dim)) / 4;
    const regions = Object.entries({ ...floats, ...others, scratch }).map(([name, size]) => [name, layout.words(size)]);
    const machine = await Machine.start(layout, options);
    return new Workbench(machine, Object.fromEntries(regions), dim, counts.queries, counts.rows);
  }

  /** Makes the data that workloads start from, some of it with this build's kernels, and returns a copy. */
  fill(): Uint8Array {
    const { machine, at, dim, queries, rows, panels, wide } = this;
    const random = new Random(dim);
    const each = (array: Float32Array | Uint32Array, value: (index: number) => number) =>
      array.forEach((_, index) => (array[index] = value(index)));
    const floats = (offset: number, length: number, value: () => number) => each(machine.floats(offset, length), value);
    const words = (offset: number, length: number, value: (index: number) => number) =>
      each(machine.words(offset, length), value);

    floats(at.a, (at.ids - at.a) / 4, () => (2 * random.fraction() - 1) * Math.sqrt(3 / dim));
    floats(at.weights, panels + WINDOW, () => 1 + random.fraction());
    floats(at.accumulators, rows, () => 1);
    floats(at.flawed + 4 * (rows * dim - 1), 1, () => NaN);
    for (let query = 0; query < queries; query++) {
      floats(at.products + 4 * (query * panels + rows), panels - rows, () => -Infinity);
    }
    words(at.ids, panels, () => random.below(rows));
    words(at.sortedIds, panels + 16, (index) => index);
    words(at.ranges, 2 * queries, (index) => (index >> 1) + 8 * (index & 1));
    words(at.examples, 4 * rows, (index) => random.below(index % 4 === 3 ? 2 : rows));
    words(at.questions, 3 * queries, () => random.below(queries));
    words(at.owners, queries, (query) => at.marks + 4 * query * panels);
    floats(at.picks, 2 * queries * SAMPLES, () => random.fraction() / SAMPLES);
    for (let pick = 0; pick < queries * SAMPLES; pick++) words(at.picks + 8 * pick, 1, () => random.below(rows));

    const tokens = TOKENS_A_ROW * rows;
    words(at.tokens, tokens, (index) => (index % 23 === 0 || index === tokens - 1 ? -1 : random.below(rows)));
    const k = machine.kernels;
    k.sortPositions(at.tokens, tokens, rows, at.ends, at.positions);
    words(at.results, 1, () => this.countWindows(at.piece));
    k.packStrips(at.a, rows, 4 * wide, at.strips, rows * LINE_BYTES);
    floats(at.results + 4, 1, () => k.sketchRows(at.b, rows, 4 * wide, at.sketch));
    floats(at.results + 8, 1, () =>
      k.scoreBlock(Comparator.l1, at.a, queries, at.b, rows, 4 * dim, at.scores, at.scratch),
    );
    k.scorePairs(Comparator.l1, at.a, 4 * dim, at.b, queries, 4 * dim, at.targets);
    return this.data.slice();
  }

  countWindows(piece: number): number {
    const { tokens, positions, ends, weights, firsts } = this.at;
    return this.machine.kernels.countWindows(tokens, positions, ends, 0, this.rows, weights, WINDOW, firsts, piece);
  }
}
