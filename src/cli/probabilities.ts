// What the commands that print probabilities share.
import type { Model, ScoredTriple } from "../node/api/models.js";
import type { CommonFlags } from "./flags.js";
import { notice, printFields, printJsonRows } from "./output.js";

/** Tells a reader of a table what its probabilities mean, and everyone where they rest on no held-out facts. */
export async function noteCalibration(model: Model, { json }: CommonFlags): Promise<void> {
  if (!json) notice("Probabilities hold where half of the triples are true, and half have a random head or tail.");
  if ((await model.calibrated()).basis === "held-out") return;
  notice("The graph had no facts to spare, so these probabilities were fitted on learnt ones and are rough.");
}

export async function printTriples(
  model: Model,
  triples: readonly (ScoredTriple & { merit?: number })[],
  flags: CommonFlags,
): Promise<void> {
  await noteCalibration(model, flags);
  if (flags.json) return printJsonRows(triples);
  printFields(
    triples,
    ["head", "relation", "tail", "score", "probability"],
    ["merit", "headName", "relationName", "tailName"],
  );
}
