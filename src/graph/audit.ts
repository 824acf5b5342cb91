import { mix } from "../core/random.js";
import { allFacts, FactSet } from "./fact-set.js";
import { countFacts, countUses, type Facts, type Graph } from "./graph.js";

/** One relation gives another away if more than this share of its facts, and at least this many, are matched there. */
const MIN_SHARE = 0.5;
const MIN_MATCHES = 2;
/** Comparing the facts between two entities takes quadratic time, so only this many of them are. */
const MAX_BETWEEN = 128;

/** Most facts of `relation` come with a fact of `implies` between the same entities. */
export interface RelationRule {
  /** `inverse`: the other relation holds the other way. `symmetric`: this one does. `duplicate`: the same way. */
  kind: "inverse" | "symmetric" | "duplicate";
  relation: string;
  implies: string;
  /** How many of the relation's facts are matched, and their share of them all. */
  facts: number;
  share: number;
}

/** What the training facts give away about a held-out split. Shares run from 0 to 1. */
export interface SplitAudit {
  facts: number;
  /** Facts that are in training too or, for the test split, in validation. */
  duplicates: number;
  /** Entities and relations that no training fact has, and the facts that use one. */
  unseenEntities: number;
  unseenRelations: number;
  unseenFacts: number;
  /** The share that follows from a training fact by a rule of each kind. */
  inverse: number;
  symmetric: number;
  duplicateRelation: number;
  /** The share that is in training, or follows from it by any rule. */
  leaked: number;
  /** The share for which training has any fact from the tail to the head, by a rule or not. */
  reversed: number;
}

export interface Audit {
  entities: number;
  relations: number;
  /** Distinct facts of all splits, and those of training alone. */
  triples: number;
  train: number;
  /** Rows that repeated another of their split. */
  repeats: number;
  /** The rules that hold over all splits, those with the most facts first. */
  rules: RelationRule[];
  valid?: SplitAudit;
  test?: SplitAudit;
}

/** Chains the facts that link the same two entities, whichever way. */
class PairIndex {
  /** Indexes of facts plus one, or 0 at a chain's end. */
  readonly #firsts: Uint32Array;
  readonly #nexts: Uint32Array;

  constructor(readonly facts: Facts) {
    this.#nexts = new Uint32Array(countFacts(facts));
    this.#firsts = new Uint32Array(2 ** (32 - Math.clz32(this.#nexts.length)));
    for (let index = this.#nexts.length - 1; index >= 0; index--) {
      const bucket = this.#bucket(facts[3 * index], facts[3 * index + 2]);
      this.#nexts[index] = this.#firsts[bucket];
      this.#firsts[bucket] = index + 1;
    }
  }

  /** The next fact in the chain of this one, or −1. */
  after(index: number): number {
    return this.#nexts[index] - 1;
  }

  /** Calls back with each fact between the two entities, earliest first. `reversed` if it runs from tail to head. */
  between(head: number, tail: number, visit: (relation: number, reversed: boolean, index: number) => void): void {
    const { facts } = this;
    for (let next = this.#firsts[this.#bucket(head, tail)], left = MAX_BETWEEN; next > 0 && left > 0; left--) {
      const at = 3 * (next - 1);
      if (facts[at] === head && facts[at + 2] === tail) visit(facts[at + 1], false, next - 1);
      else if (facts[at] === tail && facts[at + 2] === head) visit(facts[at + 1], true, next - 1);
      next = this.#nexts[next - 1];
    }
  }

  #bucket(head: number, tail: number): number {
    return mix(mix(Math.min(head, tail)) ^ Math.max(head, tail)) & (this.#firsts.length - 1);
  }
}

/** For each relation, the rules that it starts: by twice the implied relation, plus one if that runs the other way. */
function findRules({ entities, relations }: Graph, pairs: PairIndex): Map<number, RelationRule>[] {
  const { facts } = pairs;
  const sizes = countUses(facts, entities.size, relations.size).relations;
  const matches: Map<number, number>[] = [];
  const count = (relation: number, other: number, reversed: boolean) => {
    if (sizes[relation] < MIN_MATCHES || sizes[other] <= MIN_SHARE * sizes[relation]) return;
    const counts = (matches[relation] ??= new Map());
    const key = 2 * other + Number(reversed);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  };
  for (let at = 0; at < facts.length; at += 3) {
    for (
      let later = pairs.after(at / 3), left = MAX_BETWEEN;
      later >= 0 && left > 0;
      later = pairs.after(later), left--
    ) {
      const same = facts[3 * later] === facts[at] && facts[3 * later + 2] === facts[at + 2];
      if (!same && (facts[3 * later] !== facts[at + 2] || facts[3 * later + 2] !== facts[at])) continue;
      count(facts[at + 1], facts[3 * later + 1], !same);
      count(facts[3 * later + 1], facts[at + 1], !same);
    }
  }
  return matches.map((counts, relation) => {
    const rules = new Map<number, RelationRule>();
    for (const [key, matched] of counts) {
      const share = matched / sizes[relation];
      if (matched < MIN_MATCHES || share <= MIN_SHARE) continue;
      const kind = key % 2 === 0 ? "duplicate" : key >> 1 === relation ? "symmetric" : "inverse";
      rules.set(key, {
        kind,
        relation: relations.at(relation),
        implies: relations.at(key >> 1),
        facts: matched,
        share,
      });
    }
    return rules;
  });
}

/** Finds duplicates, unseen labels, and held-out facts that a rule can read off the training facts. */
export function auditGraph(graph: Graph): Audit {
  const { entities, relations, facts, valid, test } = graph;
  const train = countFacts(facts);
  // Training facts come first, so an index tells whether a fact is one.
  const pairs = new PairIndex(allFacts(graph));
  const rules = findRules(graph, pairs);
  const seen = countUses(facts, entities.size, relations.size);

  function auditSplit(held: Facts, earlier: Facts = new Uint32Array(0)): SplitAudit {
    const earlierSet = new FactSet(earlier);
    const counts = { duplicates: 0, unseenFacts: 0, inverse: 0, symmetric: 0, duplicate: 0, leaked: 0, reversed: 0 };
    const found = new Set<RelationRule["kind"] | "itself">();
    for (let at = 0; at < held.length; at += 3) {
      const [head, relation, tail] = [held[at], held[at + 1], held[at + 2]];
      if (!seen.entities[head] || !seen.entities[tail] || !seen.relations[relation]) counts.unseenFacts++;
      let isReversed = false;
      pairs.between(head, tail, (other, reversed, index) => {
        const kind =
          other === relation && !reversed ? "itself" : rules[other]?.get(2 * relation + Number(reversed))?.kind;
        if (kind && index < train) found.add(kind);
        isReversed ||= reversed && index < train;
      });
      if (isReversed) counts.reversed++;
      if (found.has("itself") || earlierSet.indexOf(head, relation, tail) >= 0) counts.duplicates++;
      if (found.size === 0) continue;
      counts.leaked++;
      for (const kind of found) if (kind !== "itself") counts[kind]++;
      found.clear();
    }
    const used = countUses(held, entities.size, relations.size);
    const unseen = (kind: "entities" | "relations") =>
      used[kind].filter((uses, id) => uses > 0 && seen[kind][id] === 0).length;
    const share = (count: number) => count / Math.max(1, countFacts(held));
    return {
      facts: countFacts(held),
      duplicates: counts.duplicates,
      unseenEntities: unseen("entities"),
      unseenRelations: unseen("relations"),
      unseenFacts: counts.unseenFacts,
      inverse: share(counts.inverse),
      symmetric: share(counts.symmetric),
      duplicateRelation: share(counts.duplicate),
      leaked: share(counts.leaked),
      reversed: share(counts.reversed),
    };
  }

  return {
    entities: entities.size,
    relations: relations.size,
    triples: countFacts(pairs.facts),
    train,
    repeats: graph.report?.repeats ?? 0,
    rules: rules.flatMap((started) => [...started.values()]).sort((a, b) => b.facts - a.facts),
    ...(valid && { valid: auditSplit(valid) }),
    ...(test && { test: auditSplit(test, valid) }),
  };
}
