import { Random } from "../core/random.js";
import { lowerBound } from "../graph/answers.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Machine } from "../kernels/machine.js";
import type { Settings } from "../models/settings.js";
import type { Shape } from "../models/weights.js";
import { type BatchTable, viewBatchTable } from "./batch-table.js";

/** A rare relation's small batch gets fewer uniform negatives, so that it costs in proportion to its facts. */
const UNIFORM_FOR_EACH_FACT = 4;
const LEAST_UNIFORM = 32;
/** Keeps a stride times an index exact in a float64. */
const MOST_STRIDE = 2 ** 20;

/** The most rows that a batch has. */
export const batchRows = ({ batch, negatives }: Settings): number =>
  padded(batch + padded(Math.max(negatives, batch + 1)));

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** A stride that visits each of `count` places once. */
function coprimeFrom(stride: number, count: number): number {
  while (gcd(stride, count) !== 1) stride++;
  return stride;
}

/**
 * Draws batches. Batch n is a function of the seed and n alone. An epoch has every fact once, in new company: each
 * relation's shuffled facts are walked with a new stride and start.
 */
export class Sampler {
  readonly #views: ReturnType<typeof viewBatchTable>;
  readonly #batchCount: number;
  readonly #batchStride: number;

  constructor(
    machine: Machine,
    table: BatchTable,
    private readonly shape: Shape,
    private readonly settings: Settings,
    private readonly pass: number,
  ) {
    this.#views = viewBatchTable(machine, table, shape);
    this.#batchCount = table.batchCount;
    // The golden ratio spreads each relation's batches evenly through an epoch.
    this.#batchStride = coprimeFrom(Math.ceil(0.618 * Math.min(table.batchCount, MOST_STRIDE)), table.batchCount);
  }

  sizeOf(batch: number): number {
    return this.#views.batches[this.#entryOf(batch) + 2];
  }

  /**
   * Writes the ids of a batch's rows: `size` heads, then uniform entities, then `size` tails. Tails compete among the
   * last two groups, and heads among the first two. For each of those lists, `weights` gets 1 over how often each
   * candidate is expected in it, so that the weighted candidates stand for all entities.
   */
  draw(batch: number, size: number, random: Random, ids: Uint32Array, weights: readonly Float32Array[]) {
    const { facts, relationStarts, batches, roleStarts, roleRelations, roleCounts } = this.#views;
    const { entityCount } = this.shape;
    const [tailWeights, headWeights] = weights;
    const entry = this.#entryOf(batch);
    const relation = batches[entry];
    const first = relationStarts[relation];
    const factCount = relationStarts[relation + 1] - first;

    const wanted = Math.min(
      this.settings.negatives - size,
      Math.max(LEAST_UNIFORM, UNIFORM_FOR_EACH_FACT * size),
      entityCount,
    );
    const uniform = padded(size + Math.max(1, wanted)) - size;
    const uniformly = uniform / entityCount;
    // A query's own fact never holds one of its negatives.
    const byFact = factCount > 1 ? (size - 1) / (factCount - 1) : 0;

    const walk = new Random(this.settings.seed, this.pass, Math.floor(batch / this.#batchCount), relation);
    const stride = coprimeFrom(1 + walk.below(Math.min(factCount, MOST_STRIDE)), factCount) % factCount;
    let fact = (walk.below(factCount) + stride * batches[entry + 1]) % factCount;
    for (let row = 0; row < size; row++) {
      const at = 4 * (first + fact);
      ids[row] = facts[at];
      ids[size + uniform + row] = facts[at + 1];
      headWeights[row] = 1 / (uniformly + byFact * facts[at + 2]);
      tailWeights[uniform + row] = 1 / (uniformly + byFact * facts[at + 3]);
      fact += fact + stride < factCount ? stride : stride - factCount;
    }

    // One entity from each of equal stretches of the ids: no repeats, and all of them in a small graph.
    const stretch = entityCount / uniform;
    const offset = random.fraction();
    for (let row = 0; row < uniform; row++) {
      const entity = Math.floor((row + (stretch > 2 ? random.fraction() : offset)) * stretch);
      const end = roleStarts[entity + 1];
      const role = lowerBound(roleRelations, relation, roleStarts[entity], end);
      const counts = role < end && roleRelations[role] === relation ? roleCounts[role] : 0;
      ids[size + row] = entity;
      headWeights[size + row] = 1 / (uniformly + byFact * (counts & 0xffff));
      tailWeights[row] = 1 / (uniformly + byFact * (counts >>> 16));
    }
    return { relation, uniform };
  }

  #entryOf(batch: number): number {
    const count = this.#batchCount;
    const start = new Random(this.settings.seed, this.pass, Math.floor(batch / count)).below(count);
    return 3 * ((start + this.#batchStride * (batch % count)) % count);
  }
}
