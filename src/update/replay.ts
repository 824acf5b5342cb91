// Old facts to show beside new ones, so that what the model knew holds its ground.
import { indices } from "../core/arrays.js";
import type { Random } from "../core/random.js";
import type { Vocabulary } from "../graph/align.js";
import { countFacts, countUses, type Facts } from "../graph/graph.js";
import { pickTriples } from "../graph/queries.js";

/** One fact from each of `count` equal stretches of the list. */
export function drawFacts(facts: Facts, count: number, random: Random): Facts {
  const stretch = countFacts(facts) / count;
  return pickTriples(
    facts,
    indices(count).map((at) => Math.floor((at + random.fraction()) * stretch)),
  );
}

/** How many times its share each entity is shown, where a `fresh` fact comes `times` as often as any `other`. */
export function overexposure({ entities, relations }: Vocabulary, fresh: Facts, other: Facts, times: number) {
  const [often, seldom] = [fresh, other].map((facts) => countUses(facts, entities.size, relations.size).entities);
  return Float32Array.from(often, (count, id) => (count ? (times * count + seldom[id]) / (count + seldom[id]) : 1));
}
