import { indices } from "../core/arrays.js";
import { Random } from "../core/random.js";
import { countFacts, countUses, selectFacts, type Facts } from "./graph.js";

/** Keeps this stream apart from others that share the seed. */
const STREAM = 0x686f6c64;

/**
 * Holds out `count` facts at random, in linear time, passing over any that is the last of an entity or a relation,
 * or that `mayHold` refuses. It holds out fewer when too few can be spared. Both lists keep the facts' order.
 */
export function holdOut(
  facts: Facts,
  entityCount: number,
  relationCount: number,
  count: number,
  seed: number,
  mayHold?: (head: number, tail: number) => boolean,
): { kept: Facts; held: Facts } {
  const total = countFacts(facts);
  const { entities, relations } = countUses(facts, entityCount, relationCount);
  const random = new Random(seed, STREAM);
  const undrawn = indices(total);
  const isHeld = new Uint8Array(total);
  for (let left = total, held = 0; left > 0 && held < count;) {
    const draw = random.below(left);
    const index = undrawn[draw];
    undrawn[draw] = undrawn[--left];
    const head = facts[3 * index];
    const relation = facts[3 * index + 1];
    const tail = facts[3 * index + 2];
    if (entities[head] < 2 || entities[tail] < 2 || relations[relation] < 2 || mayHold?.(head, tail) === false)
      continue;
    entities[head]--;
    if (tail !== head) entities[tail]--;
    relations[relation]--;
    isHeld[index] = 1;
    held++;
  }
  return {
    kept: selectFacts(facts, (index) => isHeld[index] === 0),
    held: selectFacts(facts, (index) => isHeld[index] === 1),
  };
}
