import { countFacts, type Graph } from "../../graph/graph.js";

/** Where relations have fewer facts than this on average, one with a single fact is nothing odd. */
const LEAST_FACTS_A_RELATION = 10;
const COLUMN_NAME = /^\p{L}[\p{L}\p{N} _.-]*$/u;

/** The first fact, if it looks like a header that names no roles: three plain words that no other fact has. */
export function likelyHeader({ entities, relations, facts }: Graph): string[] | undefined {
  if (countFacts(facts) < Math.max(1, LEAST_FACTS_A_RELATION * relations.size)) return undefined;
  const [head, relation, tail] = facts;
  const cells = [entities.at(head), relations.at(relation), entities.at(tail)];
  if (!cells.every((cell) => COLUMN_NAME.test(cell))) return undefined;
  const isEnd = (id: number) => id === head || id === tail;
  for (let at = 3; at < facts.length; at += 3) {
    if (facts[at + 1] === relation || isEnd(facts[at]) || isEnd(facts[at + 2])) return undefined;
  }
  return cells;
}
