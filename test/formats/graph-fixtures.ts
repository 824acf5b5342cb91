import { readGraph } from "../../src/node/api/graphs.js";

export const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);

/** A stream of the content, cut into chunks whose sizes repeat. */
export async function* chunked(content, sizes = [Infinity]) {
  const bytes = bytesOf(content);
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
    yield bytes.subarray(at, at + sizes[turn % sizes.length]);
  }
}

export const fileOf = (name, content) => new File([content], name);

export function triplesOf({ entities, relations, ...lists }, facts = lists.facts ?? lists.triples) {
  return Array.from({ length: facts.length / 3 }, (_, row) => [
    entities.at(facts[3 * row]),
    relations.at(facts[3 * row + 1]),
    entities.at(facts[3 * row + 2]),
  ]);
}

export const read = async (name, content, options = {}) => triplesOf(await readGraph(fileOf(name, content), options));
