// What an update does to a model's labels and facts. Old ids stay, and new labels follow them.
import { indices } from "../core/arrays.js";
import type { Labels } from "../core/labels.js";
import { aligner, translate, type Vocabulary } from "../graph/align.js";
import { distinctFacts, FactSet } from "../graph/fact-set.js";
import { countFacts, countUses, type Facts, type Graph, joinFacts, selectFacts } from "../graph/graph.js";
import { mergeSameAs } from "../graph/same-as.js";
import type { ModelContent } from "../models/store.js";

export interface Change extends Vocabulary {
  /** The learnt facts that stay, and those that are new. */
  kept: Facts;
  added: Facts;
  heldOut: Facts;
  /** The learnt facts that go. */
  retracted: Facts;
  counts: ChangeCounts;
}

export interface ChangeCounts {
  newEntities: number;
  newRelations: number;
  newFacts: number;
  /** New validation facts. They are stored, and not learnt. */
  newHeldOut: number;
  /** New labels that `owl:sameAs` made other names of an entity. */
  newAliases: number;
  /** Old labels that got a display name, or another one. */
  renamed: number;
  /** Given facts that the model had already learnt. */
  knownFacts: number;
  retractedFacts: number;
  /** Facts to retract that the model did not hold. */
  absentFacts: number;
}

const NO_FACTS: Facts = new Uint32Array(0);

/** Splits `facts` by whether they are among `others`. */
function partition(facts: Facts, others: Facts): [among: Facts, rest: Facts] {
  if (others.length === 0) return [NO_FACTS, facts];
  const set = new FactSet(others);
  const marks = new Uint8Array(countFacts(facts));
  for (let at = 0; at < facts.length; at += 3)
    marks[at / 3] = +(set.indexOf(facts[at], facts[at + 1], facts[at + 2]) >= 0);
  return [selectFacts(facts, (index) => marks[index] === 1), selectFacts(facts, (index) => marks[index] === 0)];
}

/** A copy of `old`, with the used labels of `given` that it lacks at its end, and with their names and aliases. */
function extend(old: Labels, given: Labels, uses: Uint32Array) {
  const labels = old.select(indices(old.size));
  let [aliases, renamed] = [0, 0];
  for (const [prefix, iri] of given.prefixes) labels.addPrefix(prefix, iri);
  translate(given, old).forEach((known, from) => {
    if (known < 0 && uses[from] === 0) return;
    const id = known < 0 ? labels.add(given.at(from)) : known;
    const had = labels.aliasesOf(id);
    const fresh = given.aliasesOf(from).filter((alias) => !had.includes(alias) && old.find(alias) < 0);
    aliases += fresh.length;
    const name = given.nameOf(from);
    if (known >= 0 && name && name !== labels.nameOf(id)) renamed++;
    if (name || fresh.length > 0) labels.setName(id, name, [...had, ...fresh]);
  });
  return { labels, aliases, renamed };
}

/** A fact that is both given and retracted is retracted. */
export function planChange(model: ModelContent, given?: Graph, retract?: Graph, sameAs = true): Change {
  const graph = given && sameAs ? mergeSameAs(given, translate(given.entities, model.entities)) : given;
  let vocabulary: Vocabulary = { entities: model.entities, relations: model.relations };
  let [offered, valid, newAliases, renamed] = [NO_FACTS, NO_FACTS, 0, 0];
  const gone = retract ? distinctFacts(aligner(retract, model)(retract.facts)) : NO_FACTS;
  if (graph) {
    const [, wanted] = partition(graph.facts, retract ? aligner(retract, graph)(retract.facts) : NO_FACTS);
    const uses = countUses(wanted, graph.entities.size, graph.relations.size);
    const entities = extend(model.entities, graph.entities, uses.entities);
    const relations = extend(model.relations, graph.relations, uses.relations);
    vocabulary = { entities: entities.labels, relations: relations.labels };
    const align = aligner(graph, vocabulary);
    [offered, valid] = [wanted, graph.valid].map((facts) => partition(distinctFacts(align(facts)), gone)[1]);
    newAliases = entities.aliases;
    renamed = entities.renamed + relations.renamed;
  }

  // The model's facts are many, so it is the others that are indexed.
  const unlearnt = (facts: Facts) => partition(facts, partition(model.facts, facts)[0])[1];
  const [retracted, kept] = partition(model.facts, gone);
  const [withdrawn, stillHeld] = partition(model.heldOut, gone);
  const added = unlearnt(offered);
  const [, newHeldOut] = partition(unlearnt(valid), joinFacts([model.heldOut, added]));
  const retractedFacts = countFacts(distinctFacts(joinFacts([retracted, withdrawn])));
  return {
    ...vocabulary,
    kept,
    added,
    heldOut: joinFacts([partition(stillHeld, added)[1], newHeldOut]),
    retracted,
    counts: {
      newEntities: vocabulary.entities.size - model.entities.size,
      newRelations: vocabulary.relations.size - model.relations.size,
      newFacts: countFacts(added),
      newHeldOut: countFacts(newHeldOut),
      newAliases,
      renamed,
      knownFacts: countFacts(offered) - countFacts(added),
      retractedFacts,
      absentFacts: countFacts(retract?.facts ?? NO_FACTS) - retractedFacts,
    },
  };
}
