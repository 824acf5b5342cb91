// Which queries are worth asking, from the graph alone. A role is a direction in which an entity has an answer.
import { indices } from "../core/arrays.js";
import type { Answers } from "../graph/answers.js";
import type { Queries } from "../graph/queries.js";

/** A role suggests at most this many others, and only those that this share of its holders have too. */
const MOST_SUGGESTED = 16;
const LEAST_SHARE = 0.02;
/** An entity with very many roles adds only so many to the count of pairs. */
const MOST_ROLES = 64;

/** Visits each entity's roles, with its count of answers in each. */
function eachEntity({ starts, directions }: Answers, visit: (entity: number, roles: Map<number, number>) => void) {
  for (let entity = 0; entity + 1 < starts.length; entity++) {
    const roles = new Map<number, number>();
    for (let at = starts[entity]; at < starts[entity + 1]; at++)
      roles.set(directions[at], (roles.get(directions[at]) ?? 0) + 1);
    visit(entity, roles);
  }
}

/** For each role, the wanted ones that its holders tend to have too, with the share that do. */
function relateRoles(known: Answers, wanted: Uint8Array): [role: number, share: number][][] {
  const together = Array.from({ length: 2 * wanted.length }, () => new Map<number, number>());
  eachEntity(known, (_entity, roles) => {
    const some = [...roles.keys()].slice(0, MOST_ROLES);
    for (const role of some) for (const other of some) together[role].set(other, (together[role].get(other) ?? 0) + 1);
  });
  return together.map((counts, role) =>
    Array.from(counts, ([other, count]): [number, number] => [other, count / (counts.get(role)! + 1)])
      .filter(([other, share]) => other !== role && wanted[other >> 1] && share >= LEAST_SHARE)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_SUGGESTED),
  );
}

/**
 * The `limit` queries of the wanted relations that are likeliest to lack an answer, and how many answers each is
 * `expected` to have. A query with answers is expected to have as many; one with none, the chance that its entity has
 * the role, going by the roles that it does have.
 */
export function openQueries(
  known: Answers,
  wanted: Uint8Array,
  limit: number,
): { queries: Queries; expected: Float32Array } {
  const suggestions = relateRoles(known, wanted);
  const eachQuery = (visit: (entity: number, role: number, expected: number, urgency: number) => void) =>
    eachEntity(known, (entity, roles) => {
      const chances = new Map<number, number>();
      for (const [role, count] of roles) {
        if (wanted[role >> 1]) visit(entity, role, count, count / (count + 3));
        for (const [other, share] of suggestions[role])
          if (!roles.has(other)) chances.set(other, Math.max(share, chances.get(other) ?? 0));
      }
      for (const [role, chance] of chances) visit(entity, role, chance, chance);
    });

  // A histogram of urgency finds the bar without holding every query.
  const levels = new Float64Array(1024);
  const levelOf = (urgency: number) => Math.floor(urgency * (levels.length - 1));
  eachQuery((_entity, _role, _expected, urgency) => levels[levelOf(urgency)]++);
  let [bar, room] = [levels.length - 1, limit];
  while (bar > 0 && levels[bar] < room) room -= levels[bar--];
  const chosen: number[] = [];
  eachQuery((entity, role, expected, urgency) => {
    if (levelOf(urgency) > bar || (levelOf(urgency) === bar && room-- > 0)) chosen.push(entity, role, expected);
  });

  // Queries of one direction share the work of moving the candidates.
  const order = indices(chosen.length / 3).sort((a, b) => chosen[3 * a + 1] - chosen[3 * b + 1] || a - b);
  return {
    queries: indices(chosen.length).map((at) => (at % 3 === 2 ? 0 : chosen[3 * order[Math.floor(at / 3)] + (at % 3)])),
    expected: Float32Array.from(order, (at) => chosen[3 * at + 2]),
  };
}
