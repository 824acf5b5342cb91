import { InputError, OptionError } from "../core/errors.js";
import { checkSeed } from "../core/options.js";
import { Random } from "../core/random.js";
import { allFacts } from "./fact-set.js";
import { dropUnusedLabels } from "./filter.js";
import { countFacts, selectFacts, type Graph } from "./graph.js";
import { holdOut } from "./holdout.js";

const DEFAULT_SHARE = 0.1;

export interface SplitOptions {
  /** How many facts to hold out for validation: a share below 1, or a count. The default is 0.1. */
  valid?: number;
  /** The same, for testing. */
  test?: number;
  seed?: number;
}

export function checkSplitOptions({ valid = DEFAULT_SHARE, test = DEFAULT_SHARE, seed }: SplitOptions): void {
  checkSeed(seed);
  for (const [name, size] of Object.entries({ valid, test })) {
    if (typeof size === "number" && size >= 0 && (size < 1 || Number.isInteger(size))) continue;
    throw new OptionError(`${name} must be a share below 1, or a whole number of facts, not ${size}.`);
  }
  if (valid + test === 0) throw new OptionError("valid and test cannot both be 0.");
  if (valid < 1 && test < 1 && valid + test >= 1) throw new OptionError("valid and test leave nothing to train on.");
}

/** Splits all of a graph's facts afresh. Every entity and relation stays in training. */
export function splitGraph(graph: Graph, options: SplitOptions = {}): Graph {
  checkSplitOptions(options);
  const { valid = DEFAULT_SHARE, test = DEFAULT_SHARE, seed = 0 } = options;
  const facts = allFacts(graph);
  const total = countFacts(facts);
  const [validCount, testCount] = [valid, test].map((size) =>
    size > 0 && size < 1 ? Math.max(1, Math.round(size * total)) : size,
  );
  const wanted = validCount + testCount;

  const { kept, held } = holdOut(facts, graph.entities.size, graph.relations.size, wanted, seed);
  const spared = countFacts(held);
  if (spared < wanted) {
    const remedy = spared > 0 ? "Ask for fewer with --valid-size and --test-size, or drop" : "Add facts, or drop";
    throw new InputError(
      `cannot hold out ${wanted} of the ${total} facts and keep every entity and relation in training: ` +
        `after ${spared}, each fact left is the last of one. ${remedy} rare entities with --min-entity-facts.`,
      { file: graph.name },
    );
  }
  const isValid = new Random(seed).shuffle(new Uint8Array(wanted).fill(1, 0, validCount));
  // Renumbered, the split is the graph that its folder reads back as, and trains to the same bytes.
  return dropUnusedLabels({
    ...graph,
    facts: kept,
    valid: validCount > 0 ? selectFacts(held, (index) => isValid[index] === 1) : undefined,
    test: testCount > 0 ? selectFacts(held, (index) => isValid[index] === 0) : undefined,
  });
}
