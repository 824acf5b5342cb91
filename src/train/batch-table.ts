// The facts of the `fast` recipe, arranged in memory so that any thread can draw any batch.
import { Random } from "../core/random.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { indices, sortByColumn } from "../graph/queries.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Shape } from "../models/weights.js";

const MOST_COUNT = 0xffff;

export function planBatchTable(
  layout: Layout,
  { entityCount, relationCount }: Shape,
  batch: number,
  mostFacts: number,
) {
  return {
    /** Four words a fact, by relation: head, tail, and how many of the relation's facts share the head, and the tail. */
    facts: layout.words(4 * mostFacts),
    relationStarts: layout.words(relationCount + 1),
    /** Three words a batch of an epoch: its relation, its first fact within that, and its size. */
    batches: layout.words(3 * (Math.ceil(mostFacts / batch) + relationCount)),
    /** Each entity's relations in order, and for each how often it is the head (low half) and the tail (high half). */
    roleStarts: layout.words(entityCount + 1),
    roleRelations: layout.words(2 * mostFacts),
    roleCounts: layout.words(2 * mostFacts),
    factCount: 0,
    batchCount: 0,
  };
}

export type BatchTable = ReturnType<typeof planBatchTable>;

/** Views of a table's arrays. */
export function viewBatchTable(machine: Machine, table: BatchTable, { entityCount, relationCount }: Shape) {
  return {
    facts: machine.words(table.facts, 4 * table.factCount),
    relationStarts: machine.words(table.relationStarts, relationCount + 1),
    batches: machine.words(table.batches, 3 * table.batchCount),
    roleStarts: machine.words(table.roleStarts, entityCount + 1),
    roleRelations: machine.words(table.roleRelations, 2 * table.factCount),
    roleCounts: machine.words(table.roleCounts, 2 * table.factCount),
  };
}

type Views = ReturnType<typeof viewBatchTable>;

/** Calls `visit` once for each entity of each relation, while `counts` has how often it is a head and a tail there. */
function eachRole(
  { facts, relationStarts }: Views,
  entityCount: number,
  visit: (entity: number, relation: number, heads: number, tails: number) => void,
): void {
  const counts = new Uint32Array(2 * entityCount);
  for (let relation = 0; relation + 1 < relationStarts.length; relation++) {
    const from = 4 * relationStarts[relation];
    const to = 4 * relationStarts[relation + 1];
    for (let at = from; at < to; at += 4) {
      counts[2 * facts[at]]++;
      counts[2 * facts[at + 1] + 1]++;
    }
    for (let at = from; at < to; at += 4) {
      facts[at + 2] = counts[2 * facts[at]];
      facts[at + 3] = counts[2 * facts[at + 1] + 1];
    }
    for (let at = from; at < to; at += at % 2 ? 3 : 1) {
      const entity = facts[at];
      if (counts[2 * entity] + counts[2 * entity + 1] === 0) continue;
      visit(entity, relation, counts[2 * entity], counts[2 * entity + 1]);
      counts[2 * entity] = counts[2 * entity + 1] = 0;
    }
  }
}

function countRoles(views: Views, entityCount: number): void {
  const { roleStarts, roleRelations, roleCounts } = views;
  roleStarts.fill(0);
  eachRole(views, entityCount, (entity) => roleStarts[entity + 1]++);
  for (let entity = 0; entity < entityCount; entity++) roleStarts[entity + 1] += roleStarts[entity];
  const next = roleStarts.slice();
  eachRole(views, entityCount, (entity, relation, heads, tails) => {
    roleRelations[next[entity]] = relation;
    roleCounts[next[entity]++] = Math.min(heads, MOST_COUNT) | (Math.min(tails, MOST_COUNT) << 16);
  });
}

/** Shuffles each relation's facts, and cuts them into batches of nearly equal size. */
export function fillBatchTable(
  machine: Machine,
  table: BatchTable,
  shape: Shape,
  facts: Facts,
  batch: number,
  seed: number,
): void {
  const shuffled = new Random(seed).shuffle(indices(countFacts(facts)));
  const { order, starts } = sortByColumn(facts, 1, shape.relationCount, shuffled);
  const batches: number[] = [];
  for (let relation = 0; relation < shape.relationCount; relation++) {
    const size = starts[relation + 1] - starts[relation];
    const parts = Math.ceil(size / batch);
    const cut = (part: number) => Math.floor((part * size) / parts);
    for (let part = 0; part < parts; part++) batches.push(relation, cut(part), cut(part + 1) - cut(part));
  }
  table.factCount = order.length;
  table.batchCount = batches.length / 3;

  const views = viewBatchTable(machine, table, shape);
  views.relationStarts.set(starts);
  views.batches.set(batches);
  order.forEach((fact, at) => {
    views.facts[4 * at] = facts[3 * fact];
    views.facts[4 * at + 1] = facts[3 * fact + 2];
  });
  countRoles(views, shape.entityCount);
}
