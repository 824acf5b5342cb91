import type { Evaluation } from "../evaluate/link-prediction.js";
import type { RankFigures } from "../evaluate/ranks.js";
import type { Model, ScoredTriple } from "../node/api/models.js";
import { notice, print, printTable } from "./output.js";

/** Enough rows to make a write worth its cost. */
const ROWS_A_WRITE = 4096;

/** A label with its display name, for people to read. */
export const shown = (label: string, name?: string): string => (name ? `${label} (${name})` : label);

/** A JSON array with one element a line, written in pieces: the whole may be too long for a string. */
export function printJsonRows(rows: readonly unknown[]): void {
  print("[");
  for (let first = 0; first < rows.length; first += ROWS_A_WRITE) {
    const lines = rows.slice(first, first + ROWS_A_WRITE).map((row) => `  ${JSON.stringify(row)}`);
    print(lines.join(",\n") + (first + ROWS_A_WRITE < rows.length ? "," : ""));
  }
  print("]");
}

/** A table of these fields, less those that no row has. */
export function printFields<Row>(
  rows: readonly Row[],
  always: (keyof Row & string)[],
  optional: (keyof Row & string)[],
): void {
  const fields = [...always, ...optional.filter((field) => rows.some((row) => row[field] !== undefined))];
  printTable(
    fields,
    rows.map((row) => fields.map((field) => row[field] as string | number | undefined)),
  );
}

export function printTriples(triples: readonly (ScoredTriple & { merit?: number })[]): void {
  printFields(
    triples,
    ["head", "relation", "tail", "score", "probability"],
    ["merit", "headName", "relationName", "tailName"],
  );
}

/** Tells a reader of a table what its probabilities mean, and everyone where they rest on no held-out facts. */
export async function noteCalibration(model: Model, { json }: { json?: boolean }): Promise<void> {
  if (!json) notice("Probabilities hold where half of the triples are true, and half have a random head or tail.");
  if ((await model.calibrated()).basis === "held-out") return;
  notice("The graph was too small to hold facts out, so these probabilities were fitted on learnt ones and are rough.");
}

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

export function printEvaluation(evaluation: Evaluation): void {
  printFigures(evaluation.protocol, [
    ["both", evaluation],
    ["head", evaluation.head],
    ["tail", evaluation.tail],
  ]);
}
