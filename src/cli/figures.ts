import type { RankFigures } from "../evaluate/ranks.js";
import { printTable } from "./output.js";

/** A table of link-prediction figures, with one named row for each set. */
export function printFigures(title: string, rows: [string, RankFigures][]): void {
  printTable(
    [title, "MRR", "Hits@1", "Hits@3", "Hits@10", "mean rank", "queries"],
    rows.map(([name, { mrr, hits1, hits3, hits10, meanRank, queries }]) => [
      name,
      ...[mrr, hits1, hits3, hits10].map((rate) => rate.toFixed(4)),
      meanRank.toFixed(1),
      queries,
    ]),
  );
}
