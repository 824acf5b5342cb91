// A vector for an entity that a model lacks. It is learnt in a miniature of the model, whose other rows stay still.
import type { Floats } from "../core/floats.js";
import { InputError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import { Random } from "../core/random.js";
import { distinctFacts } from "../graph/fact-set.js";
import { countFacts } from "../graph/graph.js";
import type { Model } from "../models/model.js";
import { drawFacts } from "./replay.js";
import { NEWCOMER_HISTORY, Settler, settlingSettings } from "./settle.js";

/** A fact of the new entity, which is the end that is left out. */
export type OpenFact =
  { relation: string; head: string; tail?: undefined } | { relation: string; tail: string; head?: undefined };

/** Entities that join the miniature, as false answers. */
const BYSTANDERS = 256;
/** The new entity is the answer to half of all queries here, which it would be to few in the model. */
const OWN_BOOST = 30;
const INFER_EPOCHS = 8;
/** An epoch shows a sample of a hub's facts, and the size of gradients is measured on fewer yet. */
const MOST_SHOWN = 64;
const MOST_PROBED = 8;

/** Numbers ids in the order in which they are first given. */
class Selection {
  readonly #places = new Map<number, number>();

  get size(): number {
    return this.#places.size;
  }

  add(id: number): number {
    return this.#places.getOrInsert(id, this.size);
  }

  /** The selected rows of a table that has `count`. */
  rowsOf(table: Floats, count: number): Float32Array {
    const length = table.length / count;
    const rows = new Float32Array(this.size * length);
    for (const [id, place] of this.#places) rows.set(table.subarray(id * length, (id + 1) * length), place * length);
    return rows;
  }
}

export async function inferVector(model: Model, given: readonly OpenFact[], options: RunOptions = {}) {
  const isOpen = (fact?: OpenFact) => (fact?.head === undefined) !== (fact?.tail === undefined);
  if (!Array.isArray(given) || given.length === 0 || !given.every(isOpen)) {
    throw new InputError(
      "Give a list of facts, each with a relation and one of head and tail. The other is the new entity.",
    );
  }
  const [entities, relations] = [new Selection(), new Selection()];
  const random = new Random(model.settings.seed);
  for (let drawn = 0; drawn < BYSTANDERS; drawn++) entities.add(random.below(model.entities.size));
  const bystanders = entities.size;
  const others = given.map(({ head, tail }) => entities.add(model.entities.resolve(head ?? tail, "entity")));
  const own = entities.size;
  const triples = given.flatMap(({ head, relation }, at) => {
    const id = relations.add(model.relations.resolve(relation, "relation"));
    return head === undefined ? [own, id, others[at]] : [others[at], id, own];
  });
  const facts = distinctFacts(Uint32Array.from(triples));
  const sample = (most: number) => drawFacts(facts, Math.min(most, countFacts(facts)), random);

  const { dim } = model.settings;
  const shape = { model: model.settings.model, dim, entityCount: own + 1, relationCount: relations.size };
  const settings = settlingSettings(model.settings, shape, countFacts(facts));
  const run = { kernels: model.options.kernels, ...options, threads: 1 };
  using settler = await Settler.start(model.platform, shape, settings, MOST_SHOWN, run);
  const old = {
    entities: entities.rowsOf(model.weights.entities, model.entities.size),
    parameters: relations.rowsOf(model.weights.parameters, model.relations.size),
  };
  settler.begin(old, new Uint8Array(own + 1).fill(1, 0, own), facts);
  await settler.brake(sample(MOST_PROBED), {
    entities: new Float32Array(own + 1).fill(Infinity).fill(NEWCOMER_HISTORY, own),
    relations: new Float32Array(relations.size).fill(Infinity),
  });
  // Each bystander stands for its share of the whole model's entities.
  const standsFor = model.entities.size / bystanders;
  settler.boost(new Float32Array(own + 1).fill(1).fill(standsFor, 0, bystanders).fill(OWN_BOOST, own));
  return (await settler.run(INFER_EPOCHS, () => sample(MOST_SHOWN))).entities.slice(own * dim);
}
