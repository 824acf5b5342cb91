// Withholds 2% of a graph's entities, adds them by update, and compares that with training again on everything.
//   node bench/update.js FOLDER CACHE [--model M] [--epochs N] [--split valid] [once frozen stepwise infer facts latency]
// Times are CPU seconds on one thread, but for the latency.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { evaluate, inferVector, loadModel, readGraph, train, updateModel } from "../dist/index.js";
import { cpuTimed, factsOf, labelled } from "./graphs.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string" }, epochs: { type: "string" }, split: { type: "string", default: "test" } },
});
const [folder, cache, ...asked] = positionals;
const EVERY = 50;
const STEPS = 20;
const OLD_SAMPLE = 4000;
const ONE = { threads: 1 };

const graph = await readGraph(folder);
const isWithheld = (id) => id % EVERY === EVERY - 1;
const isNew = (head, tail) => isWithheld(head) || isWithheld(tail);
const added = factsOf(graph, graph.facts, isNew);
const asks = {
  new: factsOf(graph, graph[flags.split], isNew),
  old: factsOf(graph, graph[flags.split], (head, tail, index) => !isNew(head, tail) && index < OLD_SAMPLE),
};

async function cached(name, keeps) {
  const path = `${cache}-${name}.safetensors`;
  if (!existsSync(path)) {
    const part = { ...factsOf(graph, graph.facts, keeps), valid: graph.valid };
    const [model, seconds] = await cpuTimed(() =>
      train(part, { ...ONE, model: flags.model, epochs: flags.epochs && Number(flags.epochs) }),
    );
    writeFileSync(`${path}.seconds`, String(seconds));
    await model.save(path);
  }
  return [await loadModel(path, ONE), Number(readFileSync(`${path}.seconds`, "utf8"))];
}

const [base, baseSeconds] = await cached("base", (head, tail) => !isNew(head, tail));

/** Each withheld entity, with its facts about what the base model knows. */
function openFacts() {
  const open = new Map();
  for (const [head, relation, tail] of labelled(added)) {
    const [label, fact] = base.entities.find(head) < 0 ? [head, { relation, tail }] : [tail, { head, relation }];
    if (base.understands(fact)) open.getOrInsert(label, []).push(fact);
  }
  return open;
}

const WAYS = {
  base: () => [base, baseSeconds],
  retrained: () => cached("full", () => true),
  once: () => cpuTimed(() => updateModel(base, added)),
  frozen: () => cpuTimed(() => updateModel(base, added, { freeze: true })),
  /** A fact comes with the later of its two entities. */
  stepwise: () =>
    cpuTimed(async () => {
      const stepOf = (id) => (isWithheld(id) ? Math.floor(id / EVERY) % STEPS : 0);
      let model = base;
      for (let step = 0; step < STEPS; step++) {
        const keeps = (head, tail) => Math.max(stepOf(head), stepOf(tail)) === step;
        model = await updateModel(model, factsOf(graph, added.facts, keeps));
      }
      return model;
    }),
  /** The inferred vectors replace those of a frozen update, so that they can be ranked. */
  async infer() {
    const shell = await updateModel(base, added, { freeze: true, epochs: 1 });
    const weights = { ...shell.weights, entities: shell.weights.entities.slice() };
    const [, seconds] = await cpuTimed(async () => {
      for (const [label, facts] of openFacts()) {
        weights.entities.set(await inferVector(base, facts), shell.entities.find(label) * shell.settings.dim);
      }
    });
    return [new shell.constructor(shell.platform, { ...shell, weights }, ONE), seconds];
  },
};

/** Ask for this alone to see what a process's first call takes. */
async function latency() {
  const times = [];
  for (const facts of openFacts().values()) {
    const start = performance.now();
    await inferVector(base, facts);
    times.push(performance.now() - start);
  }
  const [first] = times;
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(1);
  console.log(`inferVector ms: first ${first.toFixed(1)}, median ${at(0.5)}, 95% ${at(0.95)}, most ${at(1)}`);
  const [label, facts] = [...openFacts()][0];
  const triples = facts.map(({ head = label, relation, tail = label }) => [head, relation, tail]);
  const [, seconds] = await cpuTimed(() => updateModel(base, triples));
  console.log(`updateModel with one entity: ${seconds.toFixed(2)} s`);
}

/** Adds validation facts between old entities. They should come to rank as the facts of training do. */
async function oldEntities() {
  const among = (facts, every) => factsOf(graph, facts, (head, tail, at) => !isNew(head, tail) && at % every === 0);
  const more = among(graph.valid, 30);
  const grown = await updateModel(base, more);
  const ranked = [await mrr(base, more), await mrr(grown, more), await mrr(base, among(graph.facts, 400))];
  console.log(
    `${more.facts.length / 3} facts: before, after, training facts ${ranked}; old ${await mrr(grown, asks.old)}`,
  );
}

const mrr = async (model, facts) => (await evaluate(model, facts, { known: [graph], ...ONE })).mrr.toFixed(4);
const TRIALS = { facts: oldEntities, latency };

console.log(
  `${added.facts.length / 3} facts withheld; asking ${asks.new.facts.length / 3} new and ${asks.old.facts.length / 3} old`,
);
for (const way of asked.length > 0 ? asked : Object.keys({ ...WAYS, ...TRIALS })) {
  if (way in TRIALS) {
    await TRIALS[way]();
    continue;
  }
  const [model, seconds] = await WAYS[way]();
  console.log(
    `${way}: old ${await mrr(model, asks.old)}, new ${way === "base" ? "none" : await mrr(model, asks.new)}, ${seconds.toFixed(2)} s`,
  );
}
