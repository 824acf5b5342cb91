// The facts of the `fast` recipe, arranged in memory so that any thread can draw any batch.
//
// A batch comes from one group. Where a relation moves its candidates, each relation is a group, so that a batch
// projects its negatives once. Otherwise all facts are one group, and every relation meets new negatives in every batch.
import { indices } from "../core/arrays.js";
import { Random } from "../core/random.js";
import { countFacts, countUses, type Facts } from "../graph/graph.js";
import { sortByColumn } from "../graph/queries.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Resident } from "../models/weights.js";

/** A fact's head, tail and relation, and how many of its group's facts share the head, and the tail. */
export const FACT_WORDS = 5;

/** A relation takes one step for each of its batches, so a small group is cut into this many, down to a least size. */
const LEAST_BATCHES = 16;
const LEAST_SIZE = 32;

const groupCount = ({ movesCandidates, relationCount }: Resident): number => (movesCandidates ? relationCount : 1);

export function planBatchTable(layout: Layout, resident: Resident, batch: number, mostFacts: number) {
  const { entityCount } = resident;
  const groups = groupCount(resident);
  const mostRoles = Math.min(2 * mostFacts, groups * entityCount);
  return {
    /** By relation, and shuffled within each. */
    facts: layout.words(FACT_WORDS * mostFacts),
    /** Two words a group, and an end: its first fact, and its first batch within an epoch. */
    groups: layout.words(2 * (groups + 1)),
    /** The group of each batch of an epoch. */
    batches: layout.words(Math.ceil(mostFacts / Math.min(batch, LEAST_SIZE)) + groups),
    /** How many facts each entity is in. */
    degrees: layout.words(entityCount),
    /** Each entity's groups in order, and for each how often it is the head there, and the tail. */
    roleStarts: layout.words(entityCount + 1),
    roleGroups: layout.words(mostRoles),
    roleCounts: layout.words(2 * mostRoles),
    mostRoles,
    factCount: 0,
    batchCount: 0,
  };
}

export type BatchTable = ReturnType<typeof planBatchTable>;

/** Views of a table's arrays. */
export function viewBatchTable(machine: Machine, table: BatchTable, resident: Resident) {
  return {
    facts: machine.words(table.facts, FACT_WORDS * table.factCount),
    groups: machine.words(table.groups, 2 * (groupCount(resident) + 1)),
    batches: machine.words(table.batches, table.batchCount),
    degrees: machine.words(table.degrees, resident.entityCount),
    roleStarts: machine.words(table.roleStarts, resident.entityCount + 1),
    roleGroups: machine.words(table.roleGroups, table.mostRoles),
    roleCounts: machine.words(table.roleCounts, 2 * table.mostRoles),
  };
}

type Views = ReturnType<typeof viewBatchTable>;

/** Fills in each fact's counts, and calls `visit` once for each entity of each group. */
function eachRole(
  { facts, groups }: Views,
  entityCount: number,
  visit: (entity: number, group: number, heads: number, tails: number) => void,
): void {
  const counts = new Uint32Array(2 * entityCount);
  const report = (entity: number, group: number) => {
    if (counts[2 * entity] + counts[2 * entity + 1] === 0) return;
    visit(entity, group, counts[2 * entity], counts[2 * entity + 1]);
    counts[2 * entity] = counts[2 * entity + 1] = 0;
  };
  for (let group = 0; 2 * group + 2 < groups.length; group++) {
    const from = FACT_WORDS * groups[2 * group];
    const to = FACT_WORDS * groups[2 * group + 2];
    for (let at = from; at < to; at += FACT_WORDS) {
      counts[2 * facts[at]]++;
      counts[2 * facts[at + 1] + 1]++;
    }
    for (let at = from; at < to; at += FACT_WORDS) {
      facts[at + 3] = counts[2 * facts[at]];
      facts[at + 4] = counts[2 * facts[at + 1] + 1];
    }
    for (let at = from; at < to; at += FACT_WORDS) {
      report(facts[at], group);
      report(facts[at + 1], group);
    }
  }
}

function countRoles(views: Views, entityCount: number): void {
  const { roleStarts, roleGroups, roleCounts } = views;
  roleStarts.fill(0);
  eachRole(views, entityCount, (entity) => roleStarts[entity + 1]++);
  for (let entity = 0; entity < entityCount; entity++) roleStarts[entity + 1] += roleStarts[entity];
  const next = roleStarts.slice();
  eachRole(views, entityCount, (entity, group, heads, tails) => {
    const role = next[entity]++;
    roleGroups[role] = group;
    roleCounts[2 * role] = heads;
    roleCounts[2 * role + 1] = tails;
  });
}

export function fillBatchTable(
  machine: Machine,
  table: BatchTable,
  resident: Resident,
  facts: Facts,
  batch: number,
  seed: number,
): void {
  const { entityCount, relationCount } = resident;
  const { order, starts } = sortByColumn(facts, 1, relationCount, new Random(seed).shuffle(indices(countFacts(facts))));
  const firstFacts = resident.movesCandidates ? starts : [0, order.length];
  const firstBatches = [0];
  for (let group = 0; group + 1 < firstFacts.length; group++) {
    const size = firstFacts[group + 1] - firstFacts[group];
    firstBatches.push(
      firstBatches[group] + Math.max(Math.ceil(size / batch), Math.min(LEAST_BATCHES, Math.ceil(size / LEAST_SIZE))),
    );
  }
  table.factCount = order.length;
  table.batchCount = firstBatches.at(-1)!;

  const views = viewBatchTable(machine, table, resident);
  firstBatches.forEach((firstBatch, group) => {
    views.groups.set([firstFacts[group], firstBatch], 2 * group);
    views.batches.fill(group, firstBatch, firstBatches[group + 1] ?? firstBatch);
  });
  order.forEach((fact, index) => {
    views.facts[FACT_WORDS * index] = facts[3 * fact];
    views.facts[FACT_WORDS * index + 1] = facts[3 * fact + 2];
    views.facts[FACT_WORDS * index + 2] = facts[3 * fact + 1];
  });
  views.degrees.set(countUses(facts, entityCount, relationCount).entities);
  countRoles(views, entityCount);
}
