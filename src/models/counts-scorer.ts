import { lowerBound } from "../core/arrays.js";
import type { Answers } from "../graph/answers.js";
import { type Queries, Side, sortByColumn } from "../graph/queries.js";
import { RelationFacts } from "./density.js";
import { requireFacts } from "./lean.js";
import type { Scorer, Standings } from "./scorer.js";
import type { ModelContent } from "./store.js";

/** The paper's Counts baseline: count(head, relation) + count(relation, tail), of which a query fixes one. */
export class CountsScorer implements Scorer {
  constructor(private readonly model: Pick<ModelContent, "facts" | "entities" | "relations">) {
    requireFacts(model.facts, "the counts scorer");
  }

  async standings(queries: Queries, known: Answers | undefined): Promise<Standings> {
    const { entities, relations } = this.model;
    const byRelation = new RelationFacts(this.model.facts, relations.size);
    const { order, starts } = sortByColumn(queries, 1, 2 * relations.size);
    const standings = new Uint32Array(2 * order.length);
    for (let direction = 0; direction < 2 * relations.size; direction++) {
      if (starts[direction] === starts[direction + 1]) continue;
      const facts = byRelation.of(direction >> 1);
      const counts = new Uint32Array(entities.size);
      for (let at = direction % 2 === Side.tail ? 2 : 0; at < facts.length; at += 3) counts[facts[at]]++;
      const all = counts.toSorted();
      const listed = new Map<number, Uint32Array>();
      for (const query of order.subarray(starts[direction], starts[direction + 1])) {
        const [anchor, answer] = [queries[3 * query], queries[3 * query + 2]];
        if (!listed.has(anchor))
          listed.set(anchor, (known?.to(anchor, direction) ?? all.subarray(0, 0)).map((id) => counts[id]).sort());
        const atLeast = (list: Uint32Array, count: number) => list.length - lowerBound(list, count, 0, list.length);
        const rivals = (count: number) => atLeast(all, count) - atLeast(listed.get(anchor)!, count);
        const better = rivals(counts[answer] + 1);
        standings[2 * query] = better;
        standings[2 * query + 1] = rivals(counts[answer]) - better - (known?.has(anchor, direction, answer) ? 0 : 1);
      }
    }
    return standings;
  }
}
