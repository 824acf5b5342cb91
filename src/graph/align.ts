import { indices } from "../core/arrays.js";
import type { Labels } from "../core/labels.js";
import { countUses, type Facts } from "./graph.js";

/** What numbers a set of facts: a graph, or a model. */
export interface Vocabulary {
  readonly entities: Labels;
  readonly relations: Labels;
}

/** For each of `from`'s labels its id in `to`, where it may be an alias, or −1. */
export function translate(from: Labels, to: Labels): Int32Array {
  const ids = new Int32Array(from.size);
  for (let id = 0; id < ids.length; id++) ids[id] = from === to ? id : to.find(from.at(id));
  for (let id = 0, end = to.named && ids.includes(-1) ? to.size : 0; id < end; id++) {
    for (const alias of to.aliasesOf(id)) {
      const at = from.find(alias);
      if (at >= 0 && ids[at] < 0) ids[at] = id;
    }
  }
  return ids;
}

/** Returns a function that renumbers `from`'s facts as `to`'s, leaving out those with a label that `to` lacks. */
export function aligner(from: Vocabulary, to: Vocabulary): (facts?: Facts) => Facts {
  if (from.entities === to.entities && from.relations === to.relations) return (facts) => facts ?? new Uint32Array(0);
  const entities = translate(from.entities, to.entities);
  const relations = translate(from.relations, to.relations);
  return (facts = new Uint32Array(0)) => {
    const aligned = new Uint32Array(facts.length);
    let length = 0;
    for (let at = 0; at < facts.length; at += 3) {
      const head = entities[facts[at]];
      const relation = relations[facts[at + 1]];
      const tail = entities[facts[at + 2]];
      if (head < 0 || relation < 0 || tail < 0) continue;
      aligned[length++] = head;
      aligned[length++] = relation;
      aligned[length++] = tail;
    }
    return aligned.subarray(0, length);
  };
}

function selectUsed(labels: Labels, uses: Uint32Array): Labels {
  return uses.includes(0) ? labels.select(indices(uses.length).filter((id) => uses[id])) : labels;
}

/** The labels that occur in these facts, in their old order. */
export function vocabularyOf(facts: Facts, { entities, relations }: Vocabulary): Vocabulary {
  const uses = countUses(facts, entities.size, relations.size);
  return { entities: selectUsed(entities, uses.entities), relations: selectUsed(relations, uses.relations) };
}
