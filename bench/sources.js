// Whether more sources help the sparse entities of dbpedia50.
//   node bench/sources.js GRAPHS EXTRACTED.tsv TEXT-VECTORS [--epochs N] [--split valid] [condition...]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { accumulate, evaluate, loadVectors, readGraph, train } from "../dist/index.js";
import { factsOf, labelled } from "./graphs.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { epochs: { type: "string", default: "15" }, split: { type: "string", default: "test" } },
});
const [graphs, extracted, textVectors, ...asked] = positionals;
const ONE = { threads: 1 };
const SPARSE = 2;

const graph = await readGraph(`${graphs}/dbpedia50`);
const own = await readGraph(labelled(graph));
const knows = (label) => own.entities.find(label) >= 0;
const degrees = new Uint32Array(graph.entities.size);
graph.facts.forEach((id, at) => at % 3 !== 1 && degrees[id]++);
const isSparse = (head, tail) => Math.min(degrees[head], degrees[tail]) <= SPARSE;

const pairOf = ([head, , tail]) => [head, tail].sort().join("\t");
const heldOut = new Set([graph.valid, graph.test].flatMap((facts) => labelled({ ...graph, facts }).map(pairOf)));

/** A source's facts about the graph's entities. None joins the two ends of a held-out fact, which would give it away. */
async function usable(source) {
  return labelled(await readGraph(source)).filter(
    (fact) => (knows(fact[0]) || knows(fact[2])) && !heldOut.has(pairOf(fact)),
  );
}

const types = gunzipSync(readFileSync(`${graphs}/dbpedia50/types.tsv.gz`))
  .toString()
  .trim()
  .split("\n")
  .map((line) => line.split("\t"))
  .filter(([entity]) => knows(entity));

/** The classes as a second graph, whose entities may have labels of their own. */
const typeFacts = (prefix = "") => types.map(([entity, type]) => [prefix + entity, "type", `class:${type}`]);
const aligned = (every) => ({
  more: typeFacts("other:"),
  alignment: [...new Set(types.map(([entity]) => entity))]
    .filter((_, at) => at % every === 0)
    .map((entity) => [entity, `other:${entity}`]),
});

const CONDITIONS = {
  alone: () => ({}),
  types: () => ({ more: typeFacts() }),
  apart: () => ({ more: typeFacts("other:") }),
  aligned: () => aligned(1),
  "half-aligned": () => aligned(2),
  "aligned-as-facts": () => ({ ...aligned(1), sameAs: false }),
  dbpedia77k: async () => ({ more: await usable(`${graphs}/dbpedia77k/train.tsv.gz`) }),
  extracted: async () => ({ more: await usable(extracted) }),
  "start-text": async () => ({ startFrom: await loadVectors(textVectors) }),
  "start-graph": async () => ({ startFrom: await accumulate([], { ...ONE, graph: own, types, dim: 64 }) }),
};

for (const name of asked.length > 0 ? asked : Object.keys(CONDITIONS)) {
  const { more, alignment, ...options } = await CONDITIONS[name]();
  const model = await train(await readGraph(more ? [own, more] : own, { alignment }), {
    ...ONE,
    epochs: Number(flags.epochs),
    ...options,
    onNotice: console.log,
  });
  // The graph's own entities come first. Only they are candidates, so that every condition ranks the same list.
  const weights = {
    ...model.weights,
    entities: model.weights.entities.slice(0, own.entities.size * model.settings.dim),
  };
  const cut = new model.constructor(
    model.platform,
    { ...model, entities: own.entities, facts: own.facts, weights },
    ONE,
  );
  const figures = [];
  for (const keeps of [isSparse, (head, tail) => !isSparse(head, tail)]) {
    const { mrr, queries } = await evaluate(cut, factsOf(graph, graph[flags.split], keeps), { known: [graph], ...ONE });
    figures.push(`${mrr.toFixed(4)} of ${queries} queries`);
  }
  console.log(`${name}: ${more?.length ?? 0} more facts; MRR sparse ${figures[0]}, others ${figures[1]}`);
}
