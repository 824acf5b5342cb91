// Measures probabilities, relation prediction, the density, classification and discovery on a folder of splits.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { classify, discover, evaluate, loadModel, readGraph, readRows, train } from "../dist/index.js";
import { CLI } from "./commands.js";
import { labelled } from "./graphs.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { threads: { type: "string" }, epochs: { type: "string" } },
});
const [folder, path, ...asked] = positionals;
const [threads, epochs] = [flags.threads, flags.epochs].map((text) => text && Number(text));
const SAMPLE = 4000;

/** The minimal standard generator, so that every run draws the same false facts. */
let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;

const key = (triple) => (triple.head ? [triple.head, triple.relation, triple.tail] : triple).join("\t");
const evenly = (count, size) =>
  Array.from({ length: Math.min(count, size) }, (_, at) => Math.floor(at * Math.max(1, count / size)));

async function timed(work) {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

/** The fact with its head or its tail replaced by that of `donor()`, so that it is none of the graph's. */
function corrupt(fact, { truths }, donor) {
  for (let tries = 0; tries < 1000; tries++) {
    const column = 2 * below(2);
    const triple = fact.with(column, donor(column));
    if (!truths.has(key(triple))) return [triple];
  }
  return [];
}

const MEASURES = {
  /** Expected calibration error in ten equal bins, on test facts and as many false ones. */
  async calibration(data) {
    const { model, test } = data;
    const falses = test.flatMap((fact) => corrupt(fact, data, () => model.entities.at(below(model.entities.size))));
    const scored = await model.score([...test, ...falses]);
    const gaps = new Float64Array(10);
    scored.forEach(
      ({ probability }, at) =>
        (gaps[Math.min(9, Math.floor(10 * probability))] += probability - Number(at < test.length)),
    );
    return { error: gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / scored.length };
  },

  /** Filtered MRR of the relation between a test fact's head and tail, and the same by raw scores. */
  async relations({ model, test, truths }) {
    const facts = evenly(test.length, 1000).map((at) => test[at]);
    const lists = await model.predictAll(
      facts.map(([head, , tail]) => ({ head, tail })),
      { top: model.relations.size },
    );
    const sums = { mrr: 0, byRawScore: 0 };
    for (const [at, [head, relation, tail]] of facts.entries()) {
      const triples = lists[at]
        .map(({ label }) => [head, label, tail])
        .filter((triple) => triple[1] === relation || !truths.has(key(triple)));
      const scored = await model.score(triples);
      const share = (list) => 1 / (1 + list.findIndex((triple) => triple.relation === relation)) / facts.length;
      sums.mrr += share(scored);
      sums.byRawScore += share(scored.sort((a, b) => b.score - a.score));
    }
    return sums;
  },

  /** Filtered ranking of a sample of the training facts. */
  async density({ model, graph }) {
    const rows = evenly(graph.facts.length / 3, SAMPLE);
    const sample = {
      ...graph,
      test: Uint32Array.from(rows.flatMap((at) => Array.from(graph.facts.subarray(3 * at, 3 * at + 3)))),
    };
    const [plain, plainSeconds] = await timed(() => evaluate(model, sample));
    const [dense, seconds] = await timed(() => evaluate(model, sample, { scorer: "density" }));
    return {
      meanRank: dense.meanRank,
      plainMeanRank: plain.meanRank,
      seconds,
      plainSeconds,
      ratio: seconds / plainSeconds,
    };
  },

  async classify({ model }) {
    const [test, valid] = [await readRows(folder), await readRows(folder, { split: "valid" })];
    const [{ accuracy, accuracyOnKnown, unknown }, seconds] = await timed(() => classify(model, test, { valid }));
    const plain = await classify(model, test, { valid, measure: "log-odds" });
    return { accuracy, accuracyOnKnown, unknown, seconds, byLogOdds: plain.accuracy };
  },

  /** How many of the test facts are among the discoveries. */
  async discover({ model, test }) {
    const withheld = new Set(test.map(key));
    const [found, seconds] = await timed(() => discover(model, { top: 10_000 }));
    const hits = (top) => found.slice(0, top).filter((triple) => withheld.has(key(triple))).length;
    return { withheld: withheld.size, in100: hits(100), in1000: hits(1000), in10000: hits(10_000), seconds };
  },

  /** Trains anew with 1% of errors, each a fact with an end from another fact of its relation or from any entity. */
  async doubtful(data) {
    const facts = labelled(data.graph);
    const byRelation = new Map(Array.from(data.graph.relations, (relation) => [relation, []]));
    for (const fact of facts) byRelation.get(fact[1]).push(fact);
    const pick = (list) => list[below(list.length)];
    const plant = (donor) =>
      Array.from({ length: facts.length / 200 }, () => pick(facts)).flatMap((fact) =>
        corrupt(fact, data, (column) => donor(fact, column)),
      );
    const errors = {
      random: plant(() => data.model.entities.at(below(data.model.entities.size))),
      typed: plant((fact, column) => pick(byRelation.get(fact[1]))[column]),
    };
    const noisy = await readGraph([...facts, ...errors.random, ...errors.typed]);
    const listed = (
      await discover(await train(noisy, { threads, epochs }), { doubtful: true, top: 2 * facts.length })
    ).map(key);
    const places = new Map(listed.map((triple, place) => [triple, place / listed.length]));
    const found = (list, share) => list.filter((triple) => places.get(key(triple)) < share).length / list.length;
    return Object.fromEntries(
      Object.entries(errors).flatMap(([kind, list]) =>
        [1, 10].map((percent) => [`${kind}In${percent}%`, found(list, percent / 100)]),
      ),
    );
  },

  /** The median time of a whole `kbvec predict` process. */
  async cold({ test: [[head, relation]] }) {
    const times = [];
    for (let run = 0; run < 7; run++) {
      times.push(
        (
          await timed(() =>
            execFileSync(process.execPath, [CLI, "predict", path, "--head", head, "--relation", relation], {
              stdio: "pipe",
            }),
          )
        )[1],
      );
    }
    return { seconds: times.sort((a, b) => a - b)[3] };
  },
};

if (asked.length === 0 || !asked.every((name) => name in MEASURES)) {
  console.error(
    `node bench/answers.js <folder of splits> <model> <${Object.keys(MEASURES).join("|")}>... [--threads N] [--epochs N]`,
  );
  console.error("The model is trained with the default settings if it is not there.");
  process.exit(2);
}
const graph = await readGraph(folder);
const model = await (existsSync(path) ? loadModel(path, { threads }) : train(graph, { threads, epochs, output: path }));
const truths = new Set(
  [graph.facts, graph.valid, graph.test].flatMap((facts = []) => labelled({ ...graph, facts })).map(key),
);
const test = labelled({ ...graph, facts: graph.test }).filter(([head, relation, tail]) =>
  model.understands({ head, relation, tail }),
);
for (const name of asked) {
  const figures = Object.entries(await MEASURES[name]({ graph, model, truths, test }));
  const shown = (value) => (typeof value === "number" && !Number.isInteger(value) ? value.toFixed(3) : value);
  console.log(`${name}: ${figures.map(([figure, value]) => `${figure} ${shown(value)}`).join(", ")}`);
}
