import type { TensorReader } from "../formats/stored/reader.js";
import type { Vocabulary } from "../graph/align.js";
import { Answers } from "../graph/answers.js";
import { countFacts, type Facts, type Graph, type ReadReport } from "../graph/graph.js";
import { Side } from "../graph/queries.js";
import type { Settings } from "./settings.js";
import { fromTensorFile } from "./store.js";

export interface GraphDescription {
  kind: "graph" | "model";
  /** Counts of distinct ones, over all splits. A model counts the facts that it learnt. */
  entities: number;
  relations: number;
  triples: number;
  /** The facts of each split, where there are several. */
  splits?: Record<string, number>;
  /** The commonest first. */
  byRelation: { relation: string; name?: string; triples: number }[];
  settings?: Settings;
  /** What messages call a graph, and what reading it left out. */
  name?: string;
  report?: ReadReport;
}

export interface VectorsDescription {
  kind: "vectors";
  labels: number;
  dim: number;
  metadata: Record<string, unknown>;
}

export type Description = GraphDescription | VectorsDescription;

function count({ entities, relations }: Vocabulary, lists: (Facts | undefined)[]) {
  const counts = new Float64Array(relations.size);
  const [facts, ...others] = lists;
  if (others.some(Boolean)) {
    // A fact may be in several splits.
    for (const direction of Answers.of(lists, entities.size).directions)
      counts[direction >> 1] += Number(direction % 2 === Side.tail);
  } else for (let at = 1; at < facts!.length; at += 3) counts[facts![at]]++;
  const byRelation = Array.from(counts, (triples, id) => ({
    relation: relations.at(id),
    name: relations.nameOf(id),
    triples,
  }));
  return {
    entities: entities.size,
    relations: relations.size,
    triples: counts.reduce((sum, triples) => sum + triples, 0),
    byRelation: byRelation.sort((a, b) => b.triples - a.triples),
  };
}

export function describeGraph(graph: Graph): GraphDescription {
  const { facts, valid, test } = graph;
  const given = Object.entries({ train: facts, valid, test }).flatMap(([name, list]) =>
    list ? [[name, countFacts(list)]] : [],
  );
  return {
    kind: "graph",
    ...count(graph, [facts, valid, test]),
    splits: given.length > 1 ? Object.fromEntries(given) : undefined,
    name: graph.name,
    report: graph.report,
  };
}

export async function describeStored(file: TensorReader): Promise<Description> {
  if (file.kind === "vectors") {
    const [labels, dim] = file.shapeOf("vectors");
    return { kind: "vectors", labels, dim, metadata: file.metadata };
  }
  const model = await fromTensorFile(file);
  const splits = { learnt: countFacts(model.facts), "held out": countFacts(model.heldOut) };
  return { kind: "model", ...count(model, [model.facts]), splits, settings: model.settings };
}
