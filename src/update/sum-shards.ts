// The sum of `plain` shards, made equal to one run over all of their input.
import { sumIndexVectors } from "../indexing/accumulate.js";
import type { Job } from "../indexing/job.js";
import { hasMemberships, membershipTensors, readMemberships } from "../indexing/memberships.js";
import type { Attachments } from "../vectors/attachments.js";
import type { Vectors } from "../vectors/vectors.js";
import { joinReserves } from "./join-reserves.js";
import { type Resolve, sumTables, type Term } from "./sum-tables.js";

/** Takes each shard's classes and properties out of the sums, and puts in those of all shards together. */
async function reweighMemberships(job: Job, shards: readonly Attachments[], into: Attachments, resolve?: Resolve) {
  const holders = shards.filter(hasMemberships);
  const terms: Term[] = [];
  if (holders.length === 0) return terms;
  for (const group of [holders, ...holders.map((holder) => [holder])]) {
    const isJoint = group === holders;
    const { vocabulary, counts } = await readMemberships(job, group, isJoint ? resolve : undefined);
    if (isJoint) into.add(membershipTensors(job, vocabulary, counts));
    if (holders.length === 1 && !resolve) break;
    const { table } = await sumIndexVectors(job, vocabulary, counts);
    terms.push({ ...table, weightOf: () => (isJoint ? 1 : -1) });
  }
  return terms;
}

/** Adds what the result must keep to `into`. */
export async function sumShards(job: Job, shards: readonly Vectors[], into: Attachments) {
  const reserves = shards.map(({ attachments }) => attachments);
  const { whole, standsFor, corrections, tensors } = await joinReserves(job, reserves);
  into.add(tensors);
  const { labels, counts } = whole;
  const hasRedirects = standsFor.some((target, id) => target !== id);
  const resolve = hasRedirects ? (label: string) => labels.at(standsFor[labels.find(label)]) : undefined;

  // A row with no count is an old redirect's copy of its target.
  const terms: Term[] = shards.map((shard) => ({ ...shard, weightOf: (id) => Math.min(1, shard.counts![id]) }));
  terms.push(...(await reweighMemberships(job, reserves, into, resolve)));
  for (const { vocabulary, pairs, sign } of corrections) {
    const { table } = await sumIndexVectors(job, vocabulary, { window: pairs });
    terms.push({ ...table, weightOf: () => sign });
  }
  const table = sumTables(terms, resolve);
  return { ...table, counts: Float64Array.from(table.labels, (label) => counts[labels.find(label)]) };
}
