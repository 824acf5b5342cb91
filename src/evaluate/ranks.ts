import type { Standings } from "../models/scorer.js";

export interface RankFigures {
  /** The mean of 1 / rank. */
  mrr: number;
  meanRank: number;
  /** The share of queries whose answer ranks first, in the first three, and in the first ten. */
  hits1: number;
  hits3: number;
  hits10: number;
  /** How many queries were ranked. */
  queries: number;
}

/** Ties count half, so a model that scores everything alike ranks as chance does. */
export function ranksOf(standings: Standings): Float64Array {
  return Float64Array.from(
    { length: standings.length / 2 },
    (_, at) => 1 + standings[2 * at] + standings[2 * at + 1] / 2,
  );
}

export function summarize(ranks: Float64Array): RankFigures {
  const mean = (of: (rank: number) => number) => ranks.reduce((sum, rank) => sum + of(rank), 0) / ranks.length;
  const hits = (depth: number) => mean((rank) => Number(rank <= depth));
  return {
    mrr: mean((rank) => 1 / rank),
    meanRank: mean((rank) => rank),
    hits1: hits(1),
    hits3: hits(3),
    hits10: hits(10),
    queries: ranks.length,
  };
}
