// Which entity has which class and property. A `plain` memory weighs each by its rarity among all entities, so these
// parts of two shards do not add up. The counts are stored, so that a merge can sum them again.
import { Labels } from "../core/labels.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { Tensor } from "../formats/stored/tensors.js";
import type { Attachments } from "../vectors/attachments.js";
import type { Job } from "./job.js";
import { IdRows } from "./knowledge.js";
import type { Counts } from "./sources.js";
import { PairCounter, RowReader } from "./sparse.js";
import type { Vocabulary } from "./vocabulary.js";

const WEIGHED_BY_RARITY = ["classes", "properties"] as const;

export const isWeighedByRarity = (source: string): boolean => WEIGHED_BY_RARITY.some((each) => each === source);

/** Each entry is a label, its context and a count. Other methods store none. */
export function membershipTensors(job: Job, vocabulary: Vocabulary, counts: Counts): Record<string, Tensor> {
  if (job.settings.method !== "plain" || WEIGHED_BY_RARITY.every((source) => !counts[source])) return {};
  const used: number[] = [];
  const places = new Int32Array(vocabulary.labels.size).fill(-1);
  const placeOf = (id: number) => (places[id] < 0 ? (places[id] = used.push(id) - 1) : places[id]);
  const tensors: Record<string, Tensor> = {};
  for (const source of WEIGHED_BY_RARITY) {
    const entries = new IdRows();
    for (const rows = new RowReader(job, counts[source] ?? []); rows.next();) {
      const { row, words, floats, start, end } = rows;
      for (let at = start; at < end; at += 2) entries.push(placeOf(row), placeOf(words[at]), floats[at + 1]);
    }
    const { buffer, length } = entries.ids;
    tensors[`memberships.${source}`] = { shape: [length / 3, 3], data: new Uint32Array(buffer, 0, length) };
  }
  const labels = new Labels();
  for (const id of used) labels.add(vocabulary.labels.at(id));
  return {
    ...tensors,
    ...labelTensors("memberships.labels", labels),
    "memberships.kinds": { shape: [used.length], data: Uint8Array.from(used, (id) => vocabulary.kinds[id]) },
  };
}

export const hasMemberships = (attachments: Attachments): boolean => attachments.has("memberships.kinds");

/** The sum of some shards' stored counts, over labels of its own. */
export async function readMemberships(job: Job, shards: readonly Attachments[], resolve = (label: string) => label) {
  const labels = new Labels();
  const kinds: number[] = [];
  const places: Uint32Array[] = [];
  for (const shard of shards) {
    const ids = Uint32Array.from(await readLabels(shard, "memberships.labels"), (label) => labels.add(resolve(label)));
    (await shard.tensor("memberships.kinds")).data.forEach((kind: number, at: number) => (kinds[ids[at]] = kind));
    places.push(ids);
  }
  const counts: Counts = {};
  for (const source of WEIGHED_BY_RARITY) {
    const counter = new PairCounter(job, labels.size);
    for (const [index, ids] of places.entries()) {
      const data = await shards[index].words(`memberships.${source}`);
      for (let at = 0; at < data.length; at += 3) counter.add(ids[data[at]], ids[data[at + 1]], data[at + 2]);
    }
    const matrix = await counter.finish();
    if (matrix.length > 0) counts[source] = matrix;
  }
  const vocabulary: Vocabulary = {
    labels,
    kinds: Uint8Array.from(kinds),
    counts: new Uint32Array(labels.size),
  };
  return { vocabulary, counts };
}
