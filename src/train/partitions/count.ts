import { type MemoryOptions, memoryBytes } from "../../core/budget.js";
import { padded } from "../../kernels/abi/blocks.js";
import { MOST_PARTITIONS, type Settings } from "../../models/settings.js";
import type { GraphShape } from "../tuning.js";

/** What a trainer may take of WebAssembly's 4 GiB, besides the relations. */
const MOST_TRAINER_BYTES = 3.5 * 2 ** 30;
/** A trainer's bytes for each entity, besides its row, and for each fact. */
const ENTITY_BYTES = 24;
const FACT_BYTES = 60;
/** The trainer gets one of this many shares. The others are for the labels and facts, and copies of the weights. */
const SHARES = 3;

function fittingCount({ entityCount, factCount }: GraphShape, dim: number, options: MemoryOptions): number {
  const room = Math.min(MOST_TRAINER_BYTES, memoryBytes(options) / SHARES);
  const [tableBytes, factBytes] = [entityCount * (4 * padded(dim) + ENTITY_BYTES), factCount * FACT_BYTES];
  if (tableBytes + factBytes <= room) return 1;
  // Two partitions are all in one bucket, and an odd count leaves one out of each round.
  let count = 4;
  while (count < MOST_PARTITIONS && (2 * (tableBytes + factBytes / (count - 1))) / count > room) count += 2;
  return count;
}

/** The fewest partitions that fit the budget. Undefined stands for one, where that is also what the default budget gives. */
export function choosePartitions(shape: GraphShape, settings: Settings, options: MemoryOptions, hasDisk: boolean) {
  const count = settings.partitions ?? (hasDisk ? fittingCount(shape, settings.dim, options) : 1);
  return count === 1 && fittingCount(shape, settings.dim, {}) === 1 ? undefined : count;
}
