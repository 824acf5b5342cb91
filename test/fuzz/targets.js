// What is fuzzed. Each target gives its sound samples by name, and the calls that read one and use what it holds.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as kbvec from "../../dist/index.js";
import { firstCheckpoint } from "../stored/checkpoint.js";
import { forge } from "./forge.js";
import { CORPORA, GRAPHS, LISTS, SETS, WORD_VECTORS } from "./samples.js";

const ONE = { threads: 1 };
const FACTS = Array.from({ length: 40 }, (_, at) => [`e${at % 13}`, `r${at % 2}`, `e${(at * 5) % 11}`]);
const TEXT = "Paris is on the Seine, in France.";

const nowhere = () => new WritableStream();

async function bytesOf(saved) {
  const chunks = [];
  await saved.save(new WritableStream({ write: (chunk) => void chunks.push(Buffer.from(chunk)) }));
  return Buffer.concat(chunks);
}

async function drain(items) {
  for await (const _ of items);
}

/** A number that is not finite would be printed as an answer. */
function finite(value) {
  JSON.stringify(value, (key, member) => {
    if (typeof member === "number" && Number.isNaN(member)) throw new Error(`${key} is NaN`);
    return member;
  });
}

function accumulated(method) {
  const graph = [["Paris", "in", "France"]];
  const types = new File(["Paris\tCity\nSeine\tRiver\n"], "types.tsv");
  return kbvec.accumulate(new File([CORPORA["b.jsonl"]], "b.jsonl"), {
    ...ONE,
    method,
    dim: 8,
    minCount: 1,
    graph,
    types,
  });
}

async function models() {
  const names = new File(["e1,One\n"], "names.csv");
  const graph = await kbvec.readGraph(FACTS.slice(4), { names });
  const trained = (model) => kbvec.train(graph, { ...ONE, model, dim: 4, updates: 50, valid: FACTS.slice(0, 4) });
  const question = { head: "e1", relation: "r1" };
  return {
    samples: { se: await bytesOf(await trained("se")), complex: await bytesOf(await trained("complex")) },
    async uses(file) {
      const model = await kbvec.loadModel(file, ONE);
      return [
        () => kbvec.describe(file),
        () => model.predict(question, { explain: true }).then(finite),
        () => model.predict({ head: "e1", tail: "one" }, { density: true }).then(finite),
        () => model.score(FACTS).then(finite),
        () => model.neighbors("e2").then(finite),
        () => kbvec.evaluate(model, FACTS).then(finite),
        () => kbvec.discover(model, { doubtful: true }).then(finite),
        () => kbvec.updateModel(model, [["new", "r1", "e1"]], { epochs: 1 }).then(bytesOf),
        () => kbvec.exportVectors(model, nowhere(), { format: "word2vec" }),
      ];
    },
  };
}

async function vectors() {
  const sound = { plain: await accumulated("plain"), reflective: await accumulated("reflective") };
  const added = { title: "Louvre", text: TEXT, links: [[0, 5, "Paris"]] };
  return {
    samples: { plain: await bytesOf(sound.plain), reflective: await bytesOf(sound.reflective) },
    async uses(file) {
      const loaded = await kbvec.loadVectors(file, ONE);
      return [
        () => kbvec.describe(file),
        () => loaded.analogy("paris", "france", "seine").then(finite),
        async () => finite(await loaded.neighbors(await loaded.embed(TEXT), { kind: "entity" })),
        () => kbvec.link(loaded, TEXT).then(finite),
        () => kbvec.updateVectors(loaded, [added], ONE).then(bytesOf),
        () => kbvec.mergeVectors([sound[file.name], loaded], ONE),
        () => kbvec.exportVectors(loaded, nowhere(), { format: "projector", labels: nowhere() }),
      ];
    },
  };
}

async function checkpoints(folder) {
  const output = join(mkdtempSync(join(folder, "run-")), "model");
  const options = { ...ONE, dim: 4, updates: 400, valid: FACTS.slice(0, 4), output };
  const graph = await kbvec.readGraph(FACTS.slice(4));
  const sample = await firstCheckpoint(graph, options);
  return {
    samples: { sample },
    async uses(file) {
      writeFileSync(`${output}.checkpoint`, new Uint8Array(await file.arrayBuffer()));
      return [() => kbvec.train(graph, { ...options, resume: true })];
    },
  };
}

const forged = (target) => async (folder) => ({ ...(await target(folder)), change: forge });

/** Calls that read a file both strictly and past its bad lines. */
const bothWays = (read) => (file) => [false, true].map((skipBadLines) => () => read(file, { ...ONE, skipBadLines }));

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const TARGETS = {
  models,
  "forged models": forged(models),
  vectors,
  "forged vectors": forged(vectors),
  "forged checkpoints": forged(checkpoints),
  graphs: () => ({ samples: GRAPHS, uses: bothWays(kbvec.readGraph) }),
  compression: () => ({
    samples: { bzip2: fixture("facts.tsv.bz2"), zstd: fixture("facts.tsv.zst"), gzip: gzipSync(GRAPHS["a.tsv"]) },
    uses: (file) => [() => kbvec.readGraph(file)],
  }),
  corpora: () => ({
    samples: CORPORA,
    uses: bothWays((file, options) => drain(kbvec.readCorpus(file, options))),
  }),
  sentences: () => ({
    samples: { "c.txt": CORPORA["c.txt"] },
    uses: (file) => [() => drain(kbvec.extract(file, ONE))],
  }),
  "word vectors": () => ({ samples: WORD_VECTORS, uses: bothWays(kbvec.loadVectors) }),
  lists: () => ({
    samples: LISTS,
    uses: (file) =>
      ({
        "a.csv": [() => kbvec.readGraph(FACTS, { names: file }), () => kbvec.readLabelList(file)],
        "b.tsv": [() => kbvec.readQueries(file)],
        "c.json": [() => kbvec.readMentions(file)],
        "d.json": [() => kbvec.readSettings(file), () => kbvec.readCorpusSettings(file)],
      })[file.name],
  }),
  async sets() {
    const known = await accumulated("reflective");
    const assess = (file, options) =>
      kbvec.assess(known, file.name.split("-")[0], file, { ...options, allowSeenTypes: true, questions: 5 });
    return { samples: SETS, uses: bothWays(assess) };
  },
};
