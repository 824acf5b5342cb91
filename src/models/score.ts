import type { Vocabulary } from "../graph/align.js";
import { countFacts, type Rows, type Triple } from "../graph/graph.js";
import type { Engine } from "./engine.js";

export type Triples = readonly Triple[];

export interface ScoredTriple {
  head: string;
  relation: string;
  tail: string;
  score: number;
}

function* labelsOf(given: Triples | Rows): Generator<readonly [string, string, string]> {
  if (!("triples" in given)) {
    for (const triple of given)
      yield "head" in triple ? [triple.head, triple.relation, triple.tail] : [triple[0], triple[1], triple[2]];
    return;
  }
  const { entities, relations, triples } = given;
  for (let at = 0; at < triples.length; at += 3) {
    yield [entities.at(triples[at]), relations.at(triples[at + 1]), entities.at(triples[at + 2])];
  }
}

export function scoreTriples(
  { entities, relations }: Vocabulary,
  engine: Engine,
  given: Triples | Rows,
): ScoredTriple[] {
  const ids: number[] = [];
  for (const [head, relation, tail] of labelsOf(given)) {
    ids.push(
      entities.resolve(head, "entity"),
      relations.resolve(relation, "relation"),
      entities.resolve(tail, "entity"),
    );
  }
  const triples = Uint32Array.from(ids);
  const scores = engine.scoreTriples(triples);
  return Array.from({ length: countFacts(triples) }, (_, row) => ({
    head: entities.at(ids[3 * row]),
    relation: relations.at(ids[3 * row + 1]),
    tail: entities.at(ids[3 * row + 2]),
    score: scores[row],
  }));
}
