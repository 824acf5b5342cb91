// A blank node's label means nothing outside its file, and every Turtle file has a `_:[1]`. So those of an addition
// are kept apart from the earlier ones, unless it is the same file again.
import type { Labels } from "../core/labels.js";
import { FactSet } from "../graph/fact-set.js";
import { type Graph, joinFacts } from "../graph/graph.js";
import { relabel } from "../graph/relabel.js";
import { markSameAs } from "../graph/same-as.js";
import type { Ledger } from "../indexing/ledger.js";
import type { ModelContent } from "../models/store.js";

type Knows = (head: string, relation: string, tail: string) => boolean;

const isBlank = (label: string) => label.startsWith("_:");
const inScope = (scope: string) => (label: string) => (isBlank(label) ? label + scope : label);

/** A file is in an earlier scope if it shares some nodes with that, and says nothing new of them. */
function scoped(graph: Graph, taken: ReadonlySet<string>, knows: Knows): Graph {
  const { entities, relations, facts } = graph;
  const own = Iterator.from(entities).filter(isBlank).toArray();
  const collides = (scope: string) => own.some((label) => taken.has(label + scope));
  function isHome(scope: string): boolean {
    if (!collides(scope)) return false;
    for (let at = 0; at < facts.length; at += 3) {
      const [head, tail] = [entities.at(facts[at]), entities.at(facts[at + 2])].map(inScope(scope));
      if ((taken.has(head) || taken.has(tail)) && !knows(head, relations.at(facts[at + 1]), tail)) return false;
    }
    return true;
  }
  const earlier = new Set(["", ...taken.values().map((label) => /@\d+$/.exec(label)?.[0] ?? "")]);
  let scope = earlier.values().find(isHome);
  if (scope === undefined) {
    scope = "";
    for (let file = 2; collides(scope); file++) scope = `@${file}`;
  }
  return scope ? { ...graph, entities: relabel(entities, inScope(scope)) } : graph;
}

/** The graph with its blank nodes labelled as the model has them, or else as it has none. */
export function scopeForModel(graph: Graph | undefined, { entities, relations, facts, heldOut }: ModelContent) {
  if (!graph?.report?.hasBlankNodes) return graph;
  const aliases = new Map<string, number>();
  for (let id = 0; entities.named && id < entities.size; id++) {
    for (const alias of entities.aliasesOf(id)) aliases.set(alias, id);
  }
  const known = new FactSet(joinFacts([facts, heldOut]));
  const isSameAs = markSameAs(graph.relations);
  const taken = new Set([...Iterator.from(entities).filter(isBlank), ...aliases.keys().filter(isBlank)]);
  return scoped(graph, taken, (head, relation, tail) => {
    const [from, to] = [head, tail].map((label) => aliases.get(label) ?? entities.find(label));
    if (from === to && isSameAs[graph.relations.find(relation)]) return true;
    return known.indexOf(from, relations.find(relation), to) >= 0;
  });
}

/** The blank nodes among accumulated vectors, as entities or classes, by their labels in the graph. */
export function blankNodesOf(labels: Labels): Set<string> {
  return new Set(Iterator.from(labels).flatMap((label) => /(?<=^(?::|class:))_:.*/.exec(label) ?? []));
}

/** As `scopeForModel`, for accumulated vectors. */
export function scopeForVectors(graph: Graph | undefined, labels: Labels, ledger: Ledger) {
  if (!graph?.report?.hasBlankNodes) return graph;
  return scoped(graph, blankNodesOf(labels), (...fact) => !ledger.isNewFact(...fact));
}
