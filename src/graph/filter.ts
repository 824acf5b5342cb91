import { OptionError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import { checkInteger } from "../core/options.js";
import { countUses, selectFacts, type Facts, type Graph } from "./graph.js";

/** Relations are chosen first. Then the training facts that remain are counted once, and rare labels dropped. */
export interface FilterOptions {
  /** Drop entities that are in fewer facts than this. */
  minEntityFacts?: number;
  /** Drop relations that are in fewer facts than this. */
  minRelationFacts?: number;
  /** Keep only these relations. */
  keepRelations?: readonly string[];
  dropRelations?: readonly string[];
}

export function checkFilters(options: FilterOptions): void {
  checkInteger("minEntityFacts", options.minEntityFacts, 0);
  checkInteger("minRelationFacts", options.minRelationFacts, 0);
  for (const name of ["keepRelations", "dropRelations"] as const) {
    if (!Array.isArray(options[name] ?? [])) throw new OptionError(`${name} must be an array of relations.`);
  }
}

function mapSplits(graph: Graph, change: (facts: Facts) => Facts): Graph {
  const { facts, valid, test } = graph;
  return {
    ...graph,
    facts: change(facts),
    ...(valid && { valid: change(valid) }),
    ...(test && { test: change(test) }),
  };
}

function keepFacts(graph: Graph, keep: (head: number, relation: number, tail: number) => boolean): Graph {
  return mapSplits(graph, (facts) =>
    selectFacts(facts, (index) => keep(facts[3 * index], facts[3 * index + 1], facts[3 * index + 2])),
  );
}

/** Gives the labels in every second column from `first` to `last` new ids by first appearance, in place. */
function renumber(labels: Labels, lists: (Facts | undefined)[], first: number, last = first): Labels {
  const ids = new Int32Array(labels.size).fill(-1);
  const order = new Uint32Array(labels.size);
  let count = 0;
  for (const facts of lists) {
    for (let row = 0; facts && row < facts.length; row += 3) {
      for (let at = row + first; at <= row + last; at += 2) {
        const old = facts[at];
        if (ids[old] < 0) order[(ids[old] = count++)] = old;
        facts[at] = ids[old];
      }
    }
  }
  return labels.select(order.subarray(0, count));
}

/** The graph with only the labels that its facts use, numbered by first appearance. */
export function dropUnusedLabels(graph: Graph): Graph {
  const copy = mapSplits(graph, (facts) => facts.slice());
  const lists = [copy.facts, copy.valid, copy.test];
  return { ...copy, entities: renumber(graph.entities, lists, 0, 2), relations: renumber(graph.relations, lists, 1) };
}

/** The graph less the facts that the filters drop, in every split: the graph itself, if no filter is set. */
export function filterGraph(graph: Graph, options: FilterOptions): Graph {
  const { minEntityFacts = 0, minRelationFacts = 0, keepRelations, dropRelations } = options;
  let kept = graph;
  if (keepRelations || dropRelations) {
    const wanted = new Uint8Array(graph.relations.size).fill(keepRelations ? 0 : 1);
    for (const relation of keepRelations ?? []) wanted[graph.relations.resolve(relation, "relation")] = 1;
    for (const relation of dropRelations ?? []) wanted[graph.relations.resolve(relation, "relation")] = 0;
    kept = keepFacts(kept, (_, relation) => wanted[relation] === 1);
  }
  if (minEntityFacts > 0 || minRelationFacts > 0) {
    const { entities, relations } = countUses(kept.facts, graph.entities.size, graph.relations.size);
    kept = keepFacts(
      kept,
      (head, relation, tail) =>
        Math.min(entities[head], entities[tail]) >= minEntityFacts && relations[relation] >= minRelationFacts,
    );
  }
  return kept === graph ? graph : dropUnusedLabels(kept);
}
