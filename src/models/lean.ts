import { InputError } from "../core/errors.js";
import type { Facts } from "../graph/graph.js";

export function requireFacts(facts: Facts, what: string): void {
  if (facts.length > 0) return;
  throw new InputError(`This is a lean model, which holds no facts, and ${what} needs them. Use the full model.`);
}
