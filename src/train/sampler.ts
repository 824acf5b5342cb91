import { lowerBound } from "../core/arrays.js";
import { Random } from "../core/random.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Machine } from "../kernels/machine.js";
import type { Settings } from "../models/settings.js";
import type { Resident } from "../models/weights.js";
import { type BatchTable, FACT_WORDS, viewBatchTable } from "./batch-table.js";

/** Keeps a stride times an index exact in a float64. */
const MOST_STRIDE = 2 ** 20;
/** A batch of one relation holds few of the graph's common entities, so this share of the drawn ones go by frequency. */
const BY_FREQUENCY = 0.5;

/**
 * How many entities are drawn to go with `size` facts, so that the candidates fill whole panels. A small batch gets
 * fewer, or it would cost as much as a full one.
 */
function drawnFor({ batch, negatives }: Settings, size: number, entityCount: number): number {
  const wanted = Math.round((negatives - batch) * Math.sqrt(size / batch));
  return padded(size + Math.max(1, Math.min(wanted, entityCount))) - size;
}

/** The rows of a batch of `size` facts, padded. */
export function batchRows(settings: Settings, size: number, entityCount: number): number {
  return padded(2 * size + drawnFor(settings, size, entityCount));
}

/** The most rows that any batch has. Padding can give a smaller batch one panel more than a full one. */
export const mostBatchRows = (settings: Settings): number => batchRows(settings, settings.batch, Infinity) + 8;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** What `draw` fills. */
export interface Drawn {
  /** The batch's heads, then the drawn entities, then its tails. */
  ids: Uint32Array;
  /** Each fact's relation. Equal ones lie together. */
  relations: Uint32Array;
  /**
   * Tails compete among the drawn entities and the tails, and heads among the heads and the drawn entities. For each
   * side's candidates: 1 over how often each is expected among them, so that together they stand for all entities.
   */
  weights: readonly Float32Array[];
}

/** Draws batches. Batch n is a function of the seed and n alone, and an epoch has every fact once. */
export class Sampler {
  readonly #views: ReturnType<typeof viewBatchTable>;
  readonly #batchCount: number;
  readonly #factCount: number;
  readonly #stride: number;
  /** For each row of the batch that is being drawn: where its fact or its role lies, and how often it is expected. */
  readonly #places: Int32Array;
  readonly #expected: Float64Array;

  constructor(
    machine: Machine,
    table: BatchTable,
    private readonly resident: Resident,
    private readonly settings: Settings,
    private readonly pass: number,
  ) {
    this.#views = viewBatchTable(machine, table, resident);
    this.#places = new Int32Array(mostBatchRows(settings));
    this.#expected = new Float64Array(mostBatchRows(settings));
    this.#batchCount = table.batchCount;
    this.#factCount = table.factCount;
    // A stride near the golden ratio spreads each group's batches evenly through an epoch.
    this.#stride = Math.ceil(0.618 * Math.min(table.batchCount, MOST_STRIDE));
    while (gcd(this.#stride, table.batchCount) !== 1) this.#stride++;
  }

  sizeOf(batch: number): number {
    const { factCount, part, parts } = this.#locate(batch);
    return Math.ceil((factCount - part) / parts);
  }

  /**
   * Draws the batch's first `size` facts and their negatives, and returns how many entities were drawn. Nearly every read
   * of the table misses the cache, so each kind has a short loop of its own, in which the misses overlap.
   */
  draw(batch: number, size: number, random: Random, { ids, relations, weights }: Drawn): number {
    const { facts, degrees, roleStarts, roleGroups, roleCounts } = this.#views;
    const { entityCount, movesCandidates } = this.resident;
    const [tailWeights, headWeights] = weights;
    const { group, epoch, first, factCount, part, parts } = this.#locate(batch);
    const drawn = drawnFor(this.settings, size, entityCount);
    const frequent = movesCandidates && drawn < entityCount ? Math.floor(BY_FREQUENCY * drawn) : 0;
    const uniform = drawn - frequent;
    const uniformly = uniform / entityCount;
    const byDegree = frequent / (2 * this.#factCount);
    // A query's own fact never holds one of its negatives.
    const byFact = factCount > 1 ? (size - 1) / (factCount - 1) : 0;
    const places = this.#places;
    const expected = this.#expected;

    // The group's facts are cut into stretches with one for each batch. Every epoch turns each stretch anew.
    const turns = new Random(this.settings.seed, this.pass, epoch, group);
    for (let row = 0; row < size; row++) {
      const length = Math.min(parts, factCount - row * parts);
      places[row] = first + row * parts + ((part + turns.below(length)) % length);
    }
    for (let row = 0; row < size; row++) {
      const at = FACT_WORDS * places[row];
      ids[row] = facts[at];
      ids[size + drawn + row] = facts[at + 1];
      relations[row] = facts[at + 2];
    }

    // One entity from each of equal stretches of the ids. In a small graph, that is all of them.
    const stretch = entityCount / uniform;
    const offset = random.fraction();
    for (let row = 0; row < uniform; row++) {
      ids[size + row] = Math.floor((row + (stretch > 2 ? random.fraction() : offset)) * stretch);
    }
    for (let row = size + uniform; row < size + drawn; row++) {
      const end = random.below(2 * this.#factCount);
      places[row] = FACT_WORDS * (end >>> 1) + (end & 1);
    }
    for (let row = size + uniform; row < size + drawn; row++) ids[row] = facts[places[row]];

    expected.fill(uniformly);
    for (let row = 0; frequent && row < 2 * size + drawn; row++) expected[row] += byDegree * degrees[ids[row]];
    for (let row = 0; row < size; row++) {
      const at = FACT_WORDS * places[row];
      headWeights[row] = 1 / (expected[row] + byFact * facts[at + 3]);
      tailWeights[drawn + row] = 1 / (expected[size + drawn + row] + byFact * facts[at + 4]);
    }
    for (let row = size; row < size + drawn; row++) places[row] = roleStarts[ids[row]];
    for (let row = size; row < size + drawn; row++) {
      const end = roleStarts[ids[row] + 1];
      const role = lowerBound(roleGroups, group, places[row], end);
      places[row] = role < end && roleGroups[role] === group ? role : -1;
    }
    for (let row = size; row < size + drawn; row++) {
      const role = places[row];
      headWeights[row] = 1 / (expected[row] + (role < 0 ? 0 : byFact * roleCounts[2 * role]));
      tailWeights[row - size] = 1 / (expected[row] + (role < 0 ? 0 : byFact * roleCounts[2 * role + 1]));
    }
    return drawn;
  }

  /** The batch is number `part` of the `parts` that its group's facts are dealt into. */
  #locate(batch: number) {
    const { groups, batches } = this.#views;
    const count = this.#batchCount;
    const epoch = Math.floor(batch / count);
    const start = new Random(this.settings.seed, this.pass, epoch).below(count);
    const entry = (start + this.#stride * (batch % count)) % count;
    const group = batches[entry];
    const at = 2 * group;
    const first = groups[at];
    return {
      group,
      epoch,
      first,
      factCount: groups[at + 2] - first,
      part: entry - groups[at + 1],
      parts: groups[at + 3] - groups[at + 1],
    };
  }
}
