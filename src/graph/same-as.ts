// Entities that `owl:sameAs` statements make one.
import { indices } from "../core/arrays.js";
import type { Labels } from "../core/labels.js";
import { distinctFacts } from "./fact-set.js";
import { countFacts, type Facts, type Graph, selectFacts } from "./graph.js";

export const SAME_AS = "http://www.w3.org/2002/07/owl#sameAs";

/** 1 for each relation that is `owl:sameAs`, in any of the ways that a table may spell it. */
export function markSameAs(relations: Labels): Uint8Array {
  const marks = new Uint8Array(relations.size);
  for (const label of [SAME_AS, `<${SAME_AS}>`, "owl:sameAs"]) marks[relations.find(label)] = 1;
  return marks;
}

/** For each entity, the one that stands for its group: a `fixed` one, or else the first in an ordinary fact. */
function findLeaders(count: number, links: Facts, facts: Facts, fixed?: Int32Array): Uint32Array {
  const ranks = new Float64Array(count).fill(Infinity);
  for (let at = facts.length - 3; at >= 0; at -= 3) [ranks[facts[at + 2]], ranks[facts[at]]] = [at + 2, at];
  fixed?.forEach((known, id) => known >= 0 && (ranks[id] = -1));
  const leaders = indices(count);
  const leaderOf = (id: number) => {
    while (leaders[id] !== id) id = leaders[id] = leaders[leaders[id]];
    return id;
  };
  for (let at = 0; at < links.length; at += 3) {
    const [first, second] = [leaderOf(links[at]), leaderOf(links[at + 2])];
    if (ranks[second] < ranks[first]) leaders[first] = second;
    else if (ranks[second] >= 0 || fixed![first] === fixed![second]) leaders[second] = first;
  }
  return leaders.map((_, id) => leaderOf(id));
}

/**
 * The graph with each group of equal entities as one, whose aliases are the others' labels. The statements themselves
 * go. Ids stay, so some are left unused. Two entities with different ids in `fixed` stay apart, and their statement
 * stays as a fact.
 */
export function mergeSameAs(graph: Graph, fixed?: Int32Array): Graph {
  const isSameAs = markSameAs(graph.relations);
  if (!isSameAs.includes(1)) return graph;
  const isLink = (index: number) => isSameAs[graph.facts[3 * index + 1]] === 1;
  const links = selectFacts(graph.facts, isLink);
  const ordinary = selectFacts(graph.facts, (index) => !isLink(index));
  // Where there is nothing else to learn, the links are what the user means to predict.
  if (countFacts(ordinary) === 0 && !fixed) return graph;

  const leaders = findLeaders(graph.entities.size, links, ordinary, fixed);
  const entities = graph.entities.select(indices(leaders.length));
  const members = new Map<number, number[]>();
  leaders.forEach((leader, id) => {
    if (leader !== id) members.getOrInsert(leader, []).push(id);
  });
  for (const [leader, ids] of members) {
    const name = [leader, ...ids].map((id) => entities.nameOf(id)).find(Boolean);
    const aliases = ids.flatMap((id) => [entities.at(id), ...entities.aliasesOf(id)]);
    entities.setName(leader, name, [...entities.aliasesOf(leader), ...aliases]);
  }
  const merge = (facts: Facts) => {
    const moved = facts.map((id, at) => (at % 3 === 1 ? id : leaders[id]));
    const says = (index: number) => !isSameAs[moved[3 * index + 1]] || moved[3 * index] !== moved[3 * index + 2];
    return distinctFacts(selectFacts(moved, says));
  };
  const { facts, valid, test } = graph;
  return { ...graph, entities, facts: merge(facts), valid: valid && merge(valid), test: test && merge(test) };
}
