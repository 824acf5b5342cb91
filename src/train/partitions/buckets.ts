// Facts in files: one file for each round, with a tensor for each of its buckets.
import { sortByKey } from "../../core/arrays.js";
import { countFacts, type Facts } from "../../graph/graph.js";
import { pickTriples } from "../../graph/queries.js";
import type { FileRef } from "../../jobs/rounds.js";
import type { Workspace } from "../../jobs/workspace.js";
import { factTensor } from "../../models/store.js";
import type { Partitioning } from "./partitioning.js";

export interface RoundFacts {
  /** Its facts name entities by their rows in the bucket. */
  buckets: FileRef;
  count: number;
  /** The facts of its largest bucket. */
  most: number;
}

/** Each round's facts in turn, in their old order. Only their indices are held all at once. */
export function* byRound(partitioning: Partitioning, facts: Facts): Generator<Facts> {
  const rounds = new Uint16Array(countFacts(facts)).map((_, at) =>
    partitioning.roundOf(facts[3 * at], facts[3 * at + 2]),
  );
  const { order, starts } = sortByKey(rounds, partitioning.rounds);
  for (let round = 0; round < partitioning.rounds; round++) {
    yield pickTriples(facts, order.subarray(starts[round], starts[round + 1]));
  }
}

/** `facts` are all of this round. */
export async function writeRound(
  workspace: Workspace,
  partitioning: Partitioning,
  round: number,
  facts: Facts,
): Promise<RoundFacts> {
  const buckets = new Uint16Array(countFacts(facts)).map((_, at) => partitioning.bucketOf(round, facts[3 * at]));
  const { order, starts } = sortByKey(buckets, partitioning.buckets);
  const tensors = Array.from({ length: partitioning.buckets }, (_, bucket) => {
    const [first] = partitioning.partitionsOf(round, bucket);
    const data = pickTriples(facts, order.subarray(starts[bucket], starts[bucket + 1]));
    for (let at = 0; at < data.length; at += 3) {
      data[at] = partitioning.placeOf(data[at], first);
      data[at + 2] = partitioning.placeOf(data[at + 2], first);
    }
    return factTensor(data);
  });
  return {
    buckets: await workspace.write("buckets", { tensors: Object.fromEntries(tensors.entries()) }),
    count: countFacts(facts),
    most: Math.max(...tensors.map(({ shape }) => shape[0])),
  };
}

export async function bucketSizes(workspace: Workspace, { buckets }: RoundFacts): Promise<number[]> {
  const file = await workspace.open(buckets);
  return file.names.map((_, bucket) => file.shapeOf(String(bucket))[0]);
}

export async function readBucket(workspace: Workspace, { buckets }: RoundFacts, bucket: number): Promise<Facts> {
  return (await workspace.open(buckets)).read(String(bucket), Uint32Array);
}
