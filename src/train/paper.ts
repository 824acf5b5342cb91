// The recipe of Bordes, Weston, Collobert and Bengio (2011). Each step sees the one before, so it has one thread.
import { Random } from "../core/random.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Team } from "../kernels/team.js";
import type { Task } from "../kernels/thread.js";
import type { Settings } from "../models/settings.js";
import type { Resident } from "../models/weights.js";
import type { Advance, Recipe, Stretch } from "./recipe.js";

/** Examples are drawn this many at a time, for one call into the kernels. */
const EXAMPLES = 256;

interface PaperPlan {
  resident: Resident;
  seed: number;
  rate: number;
  facts: number;
  factCount: number;
  examples: number;
  scratch: number;
}

/** A random fact, with its head or its tail replaced by a random entity. */
function drawExamples(random: Random, facts: Facts, entityCount: number, examples: Uint32Array): void {
  for (let at = 0; at < examples.length; at += 4) {
    const fact = 3 * random.below(countFacts(facts));
    const side = random.word() & 1;
    examples[at] = facts[side === Side.tail ? fact : fact + 2];
    examples[at + 1] = facts[side === Side.tail ? fact + 2 : fact];
    examples[at + 2] = random.below(entityCount);
    examples[at + 3] = directionOf(facts[fact + 1], side);
  }
}

export const paperTask: Task<{ plan: PaperPlan; stretch: Stretch }, Advance | undefined> = {
  name: "paper",
  run({ machine, index }, { plan, stretch }) {
    // Other threads are there for validation.
    if (index > 0) return undefined;
    const { operator, comparator, movesCandidates, entities, rowBytes, entityConstraint, entityCount } = plan.resident;
    const { parameters, parameterBytes, parameterConstraint } = plan.resident;
    const facts = machine.words(plan.facts, 3 * plan.factCount);
    const examples = machine.words(plan.examples, 4 * EXAMPLES);
    let { batches, updates } = stretch.cursor;
    let loss = 0;
    while (updates < stretch.until) {
      const count = Math.min(EXAMPLES, stretch.limit - updates);
      drawExamples(new Random(plan.seed, stretch.pass, batches++), facts, entityCount, examples);
      loss += machine.kernels.hingeSteps(
        operator,
        comparator,
        movesCandidates,
        entities,
        rowBytes,
        entityConstraint,
        parameters,
        parameterBytes,
        parameterConstraint,
        plan.examples,
        count,
        plan.rate,
        plan.scratch,
      );
      updates += count;
    }
    return { cursor: { batches, updates }, loss };
  },
};

export class PaperRecipe implements Recipe {
  readonly #plan: PaperPlan;

  constructor(layout: Layout, resident: Resident, { seed, rate }: Settings, mostFacts: number) {
    const facts = layout.words(3 * mostFacts);
    const examples = layout.words(4 * EXAMPLES);
    this.#plan = { resident, seed, rate, facts, factCount: 0, examples, scratch: layout.bytes(12 * resident.rowBytes) };
  }

  /** Plain SGD has no state. */
  initialize(): void {}

  state(): Float32Array {
    return new Float32Array(0);
  }

  load(machine: Machine, facts: Facts): void {
    machine.words(this.#plan.facts, facts.length).set(facts);
    this.#plan.factCount = countFacts(facts);
  }

  async advance(team: Team, stretch: Stretch): Promise<Advance> {
    const [advance] = await team.run(paperTask, { plan: this.#plan, stretch });
    return advance!;
  }
}
