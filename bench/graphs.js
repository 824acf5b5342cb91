// What the benchmarks of growth share.

/** A graph of those facts that pass. `keeps` gets a fact's head, its tail and its index. */
export function factsOf({ name, entities, relations }, facts, keeps) {
  const kept = [];
  for (let at = 0; at < facts.length; at += 3) {
    if (keeps(facts[at], facts[at + 2], at / 3)) kept.push(facts[at], facts[at + 1], facts[at + 2]);
  }
  return { name, entities, relations, facts: Uint32Array.from(kept) };
}

export function labelled({ entities, relations, facts }) {
  return Array.from({ length: facts.length / 3 }, (_, at) => [
    entities.at(facts[3 * at]),
    relations.at(facts[3 * at + 1]),
    entities.at(facts[3 * at + 2]),
  ]);
}

/** The work's result, and the CPU seconds that the process spent on it. */
export async function cpuTimed(work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}
