import { InputError } from "../core/errors.js";
import { aligner } from "../graph/align.js";
import { anchorsOf, Answers } from "../graph/answers.js";
import { countFacts, type Graph } from "../graph/graph.js";
import { queriesOf, Side, sortByColumn } from "../graph/queries.js";
import type { Model } from "../models/model.js";
import type { ScanOptions } from "../models/scorer.js";
import { type RankFigures, ranksOf, summarize } from "./ranks.js";

export interface EvaluateOptions extends ScanOptions {
  /** Ranks among all entities, other true answers included. */
  raw?: boolean;
  /** More true facts to filter by, besides the model's own and the graph's. */
  known?: readonly Graph[];
}

export interface Figures extends RankFigures {
  protocol: "filtered" | "raw";
  /** Queries that were not ranked, because the model lacks one of their fact's labels. */
  skipped: number;
}

export interface Evaluation extends Figures {
  /** The queries that ask for a head, and those that ask for a tail. */
  head: Figures;
  tail: Figures;
  /** Both sides together, for each relation that has a ranked fact. The commonest come first. */
  relations: (RankFigures & { relation: string })[];
  /** Ranked facts that the model was trained on. They test memory, not prediction. */
  seen: number;
}

/** Ranks the head and the tail of each fact: those of the graph's `test` split, if it has one. */
export async function evaluate(model: Model, graph: Graph, options: EvaluateOptions = {}): Promise<Evaluation> {
  const given = graph.test ?? graph.facts;
  const align = aligner(graph, model);
  const facts = align(given);
  if (facts.length === 0) {
    const cause = `the model knows all the labels of none of these ${countFacts(given)} facts. Check that the two files go together.`;
    throw new InputError(cause, { file: graph.name });
  }
  const queries = queriesOf(facts);
  const index = (lists: Uint32Array[]) =>
    Answers.of(lists, model.entities.size, anchorsOf(queries, model.entities.size));
  const others = [graph, ...(options.known ?? [])].flatMap((each) =>
    [each.facts, each.valid, each.test].map(each === graph ? align : aligner(each, model)),
  );
  const known = options.raw ? undefined : index([model.facts, model.heldOut, ...others]);
  const ranks = ranksOf(await model.scorer.standings(queries, known, options));

  const protocol = options.raw ? "raw" : "filtered";
  const skipped = countFacts(given) - countFacts(facts);
  const sideOf = (side: Side): Figures => ({
    protocol,
    ...summarize(ranks.filter((_, query) => query % 2 === side)),
    skipped,
  });
  const { order, starts } = sortByColumn(facts, 1, model.relations.size);
  const relations = Array.from(model.relations, (relation, id) => {
    const own = order.subarray(starts[id], starts[id + 1]);
    return {
      relation,
      ...summarize(Float64Array.from({ length: 2 * own.length }, (_, at) => ranks[2 * own[at >> 1] + (at & 1)])),
    };
  });
  const learnt = index([model.facts]);
  return {
    protocol,
    ...summarize(ranks),
    skipped: 2 * skipped,
    head: sideOf(Side.head),
    tail: sideOf(Side.tail),
    relations: relations.filter(({ queries }) => queries > 0).sort((a, b) => b.queries - a.queries),
    seen: order.filter((fact) => learnt.has(queries[6 * fact], queries[6 * fact + 1], queries[6 * fact + 2])).length,
  };
}
