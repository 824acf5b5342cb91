import type { Graph, Model, Question, Vectors } from "../browser/index.js";
import { pause } from "../browser/pause.js";
import { countUses } from "../graph/graph.js";
import { commonestFirst } from "../vectors/table.js";

const SEARCHED_FACTS = 10_000;

/** What each panel shows first. */
export interface Examples {
  question?: Question;
  label?: string;
  analogy?: [string, string, string];
  text?: string;
}

/** One moment of a training run. */
export interface Moment {
  epochs: number;
  loss: number;
  validationMrr?: number;
}

/** What is being explored: a graph model, or vectors alone. */
export interface Subject {
  name: string;
  vectors: Vectors;
  model?: Model;
  /** Where the model was trained in this page: its graph, and how the run went. */
  graph?: Graph;
  history?: Moment[];
  /** Every id, the commonest first. */
  ranked: Uint32Array;
  examples: Examples;
}

/** Two of the first facts that share a relation and nothing else. */
function analogyIn({ facts, entities }: Model): Examples["analogy"] {
  const [head, relation, tail] = facts;
  for (let at = 3; at < Math.min(facts.length, 3 * SEARCHED_FACTS); at += 3) {
    if (facts[at + 1] === relation && new Set([head, tail, facts[at], facts[at + 2]]).size === 4)
      return [entities.at(head), entities.at(tail), entities.at(facts[at])];
  }
  return undefined;
}

/** Whatever takes a pass over the labels is done here, in a task each, and not in the first render. */
export async function subjectOf(name: string, learnt: Model | Vectors, given: Examples = {}): Promise<Subject> {
  const [model, vectors] = "vectors" in learnt ? [learnt, learnt.vectors] : [undefined, learnt];
  const { labels, dim, rows, metric } = vectors;
  await pause();
  const counts = model ? countUses(model.facts, labels.size, model.relations.size).entities : vectors.counts;
  const ranked = commonestFirst({ labels, dim, rows, metric, counts });
  const label = labels.at(ranked[0]);
  await pause();
  // The first search indexes the labels.
  labels.find(label);
  await pause();
  const [head = 0, relation = 0] = model?.facts ?? [];
  const question = model && { head: labels.at(head), relation: model.relations.at(relation) };
  return { name, model, vectors, ranked, examples: { question, label, analogy: model && analogyIn(model), ...given } };
}
