import { indices } from "../core/arrays.js";
import { InputError, OptionError } from "../core/errors.js";
import { checkChoice, checkPositive } from "../core/options.js";
import { aligner } from "../graph/align.js";
import { anchorsOf, Answers } from "../graph/answers.js";
import { countFacts, type Graph } from "../graph/graph.js";
import { pickTriples, queriesOf, Side, sortByColumn } from "../graph/queries.js";
import type { Model } from "../models/model.js";
import { type ScanOptions, type Scorer, SCORER_NAMES, type ScorerName } from "../models/scorer.js";
import { type RankFigures, ranksOf, summarize } from "./ranks.js";

export interface EvaluateOptions extends ScanOptions {
  /** Ranks among all entities, other true answers included. */
  raw?: boolean;
  /** More true facts to filter by, besides the model's own and the graph's. */
  known?: readonly Graph[];
  /** What ranks: the model (the default), its density, the counts of its facts, or a separate model for each relation. */
  scorer?: ScorerName | readonly Model[];
  /** σ² of the density's kernel, in place of the model's. */
  variance?: number;
  /** Ranks only this end of each fact. The other's figures are then NaN, of no queries. */
  side?: keyof typeof Side;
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
  relations: (RankFigures & { relation: string; name?: string })[];
  /** Ranked facts that the model was trained on. They test memory, not prediction. */
  seen: number;
}

async function scorerOf(model: Model, { scorer = "model", variance }: EvaluateOptions): Promise<Scorer> {
  checkPositive("variance", variance);
  if (variance !== undefined && scorer !== "density") throw new OptionError("variance belongs to the density scorer.");
  if (Array.isArray(scorer)) return new (await import("../models/separate-scorer.js")).SeparateScorer(model, scorer);
  checkChoice("scorer", scorer as string, SCORER_NAMES);
  if (scorer === "model") return model.scorer;
  if (scorer === "counts") return new (await import("../models/counts-scorer.js")).CountsScorer(model);
  const { DensityScorer } = await import("../models/density-scorer.js");
  return new DensityScorer(model, variance ?? (await model.calibrated()).variance);
}

/** Ranks the head and the tail of each fact: those of the graph's `test` split, if it has one. */
export async function evaluate(model: Model, graph: Graph, options: EvaluateOptions = {}): Promise<Evaluation> {
  checkChoice("side", options.side, Object.keys(Side));
  const scorer = await scorerOf(model, options);
  if (graph.valid && !graph.test) {
    throw new InputError("there are no test facts to rank. To rank the validation facts, name their file.", {
      file: graph.name,
    });
  }
  if (!options.raw && model.facts.length === 0 && !graph.test && !options.known?.length) {
    throw new OptionError("A lean model has no facts to filter by. Give its graph with --known, or pass --raw.");
  }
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
  const sides: Side[] = options.side ? [Side[options.side]] : [Side.tail, Side.head];
  const asked = pickTriples(
    queries,
    indices(queries.length / 3).filter((query) => sides.includes((query % 2) as Side)),
  );
  const ranks = ranksOf(await scorer.standings(asked, known, options));

  const protocol = options.raw ? "raw" : "filtered";
  const skipped = countFacts(given) - countFacts(facts);
  const sideOf = (side: Side): Figures => ({
    protocol,
    ...summarize(ranks.filter((_, query) => asked[3 * query + 1] % 2 === side)),
    skipped: sides.includes(side) ? skipped : 0,
  });
  const { order, starts } = sortByColumn(asked, 1, 2 * model.relations.size);
  const relations = Array.from(model.relations, (relation, id) => {
    const own = order.subarray(starts[2 * id], starts[2 * id + 2]);
    const name = model.relations.nameOf(id);
    return { relation, ...(name && { name }), ...summarize(Float64Array.from(own, (query) => ranks[query])) };
  });
  const learnt = index([model.facts]);
  return {
    protocol,
    ...summarize(ranks),
    skipped: sides.length * skipped,
    head: sideOf(Side.head),
    tail: sideOf(Side.tail),
    relations: relations.filter(({ queries }) => queries > 0).sort((a, b) => b.queries - a.queries),
    seen: indices(countFacts(facts)).filter((fact) =>
      learnt.has(queries[6 * fact], queries[6 * fact + 1], queries[6 * fact + 2]),
    ).length,
  };
}
