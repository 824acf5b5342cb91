import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DivergenceError, evaluate, LimitError, OptionError, readGraph, train } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { train as trainOn } from "../../src/train/train.js";
import { fileOf, triplesOf } from "../formats/graph-fixtures.js";
import { graph, kept, MODELS, scratchFolder, watchedPlatform, withheld } from "./fixtures.js";

const tableOf = (name, rows) => fileOf(name, rows.map((row) => row.join("\t")).join("\n"));

test.each([...MODELS.map((model) => [model, "fast", 15]), ["se", "paper", 60]])(
  "%s by the %s recipe predicts facts that it has not seen",
  async (model, recipe, epochs) => {
    const trained = await train(graph, { model, recipe, dim: 16, epochs, threads: 1 });
    expect(trained.training).toMatchObject({ updates: epochs * kept.length, stopped: false });
    expect(trained.facts).toEqual(graph.facts);
    // About 5 of 160 candidates belong to the right group, once the known ones are filtered. Chance is 0.06.
    expect((await evaluate(trained, await readGraph(withheld))).hits10).toBeGreaterThan(0.6);
  },
);

test.each([
  ["one loop", [["a", "r", "a"]]],
  ["one fact", [["a", "r", "b"]]],
  ["a chain", Array.from({ length: 13 }, (_, at) => [`e${at}`, `r${at % 3}`, `e${at + 1}`])],
])("%s needs no settings", async (_, facts) => {
  const small = await readGraph(facts);
  expect((await evaluate(await train(small, { threads: 1 }), small)).hits3).toBe(1);
});

test.each([1, 7, 1001])("a budget of %i updates is spent exactly", async (updates) => {
  for (const recipe of ["fast", "paper"]) {
    const fractions = [];
    const { training } = await train(graph, {
      recipe,
      updates,
      dim: 2,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect(training.updates).toBe(updates);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  }
});

test("training that stops early goes back to its best weights", async () => {
  // A translation starts near nothing, so loops rank first. They sink as it learns that there are none.
  const valid = await readGraph(Array.from({ length: 40 }, (_, at) => [`p${at}`, "likes", `p${at}`]));
  const settings = {
    updates: 40_000,
    rate: 0.3,
    relationRate: 0.3,
    relationSpread: 0,
    entitySpread: 1,
    damping: 0.1,
    sharpness: 2,
    dropout: 0,
    batch: 32,
    round: 2,
  };
  const run = async (stopEarly) => {
    const checks = [];
    const onProgress = ({ validationMrr }) => validationMrr && checks.push(validationMrr);
    const model = await train(graph, {
      model: "transe",
      dim: 16,
      valid,
      settings: { ...settings, stopEarly },
      onProgress,
    });
    const best = Math.max(...checks);
    expect(checks.at(-1)).toBeLessThan(best - 0.01);
    expect(model.training.validationMrr).toBe(best);
    expect((await evaluate(model, valid)).mrr).toBeCloseTo(best, 12);
    return model.training.updates;
  };
  expect(await run(true)).toBeLessThan(40_000);
  expect(await run(false)).toBe(40_000);
});

test("of splits, it learns train, holds out the true rows of valid, and keeps nothing of test", async () => {
  const valid = [
    ...withheld.slice(0, 30).map((fact, at) => [...fact, at < 25 ? 1 : -1]),
    ["p1", "knows", "stranger", 1],
  ];
  const splits = { train: tableOf("train.tsv", kept), valid: tableOf("valid.tsv", valid) };
  const options = { dim: 4, updates: 2000 };
  const test = tableOf("test.tsv", [...withheld.slice(30), ["p1", "meets", "visitor"]]);
  const model = await train(await readGraph({ ...splits, test }), options);
  expect(triplesOf(model, model.facts)).toEqual(kept);
  expect(triplesOf(model, model.heldOut)).toEqual(withheld.slice(0, 25));
  expect([...model.entities]).toEqual([...graph.entities]);
  await expect(model.vector("stranger")).rejects.toThrow("stranger");
});

test.each([
  [{ dim: 0 }, "dim must be"],
  [{ dim: 2.5 }, "dim must be"],
  [{ dim: 5, model: "complex" }, "dim must be even"],
  [{ model: "bert" }, "model must be one of"],
  [{ updates: 1e30 }, "from 1 to 9007199254740991"],
  [{ epochs: 0 }, "epochs must be"],
  [{ time: -1 }, "time must be"],
  [{ time: 1e300 }, "time must be"],
  [{ rate: NaN }, "rate must be"],
  [{ seed: -1 }, "seed must be"],
  [{ threads: 0 }, "threads must be"],
  [{ kernels: "gpu" }, "kernels must be"],
  [{ epochs: 1, time: 1 }, "one budget"],
  [{ recipe: "paper", negatives: 5 }, "one negative"],
  [{ resume: true }, "need one"],
  [{ checkpointEvery: 1, output: "-" }, "need one that is a file"],
  [{ settings: { speed: 1 } }, 'no setting "speed"'],
  [{ settings: { model: "transe" }, model: "se" }, "are for the model transe"],
])("%j is refused", async (options, cause) => {
  await expect(train(graph, options)).rejects.toThrow(
    expect.objectContaining({ name: OptionError.name, message: expect.stringContaining(cause) }),
  );
});

test("a graph too large for the memory is refused before it is allocated", async () => {
  const wide = await readGraph(Array.from({ length: 40 }, (_, at) => ["a", `r${at}`, "b"]));
  await expect(train(wide, { model: "se", dim: 4096, updates: 1 })).rejects.toThrow(LimitError);
});

test.each([
  ["complex", "fast", 1000],
  ["complex", "paper", 1000],
  ["se", "paper", 1000],
  // Vectors of length 1 keep these losses finite.
  ["se", "fast", 1e9],
  ["transe", "paper", 1e30],
])("%s by the %s recipe diverges at rate %d, and saves nothing", async (model, recipe, rate) => {
  const output = join(scratchFolder(), "model");
  await expect(train(graph, { model, recipe, rate, dim: 8, updates: 20_000, output })).rejects.toThrow(DivergenceError);
  expect(existsSync(output)).toBe(false);
});

test("a checkpoint that cannot be written is reported, and the run goes on", async () => {
  const output = join(scratchFolder(), "model");
  const full = (target) => Promise.reject(new LimitError(`${target}: cannot write: the disk is full.`));
  const write = (target, chunks) => (target === output ? platform.write(target, chunks) : full(target));
  const notices = [];
  await trainOn({ ...platform, write }, graph, {
    dim: 2,
    updates: 100,
    output,
    checkpointEvery: 1e-9,
    onNotice: (text) => notices.push(text),
  });
  expect(notices[0]).toMatch(/model\.checkpoint: cannot write: the disk is full\. Training goes on/);
  expect(existsSync(output)).toBe(true);
});

const ENDLESS = { dim: 8, updates: 1e12, threads: 2, settings: { round: 4 } };

test.each([1, 2])("a signal rejects the call, on %i threads", async (threads) => {
  const watched = watchedPlatform();
  const abort = new AbortController();
  const onProgress = () => abort.abort(new Error("enough"));
  await expect(trainOn(watched, graph, { ...ENDLESS, threads, signal: abort.signal, onProgress })).rejects.toThrow(
    "enough",
  );
  expect(watched.workers.every(({ stopped }) => stopped)).toBe(true);
});

test.each([
  ["dies", (worker) => worker.stop(), "exited"],
  ["throws", (worker, request) => worker.post({ ...request, argument: {} }), "Cannot"],
])("where a worker %s, the call rejects, and the one that waits for it is ended", async (_, sabotage, cause) => {
  let requests = 0;
  const watched = watchedPlatform((worker, index) => ({
    ...worker,
    post: (request) => (index === 1 && ++requests === 2 ? sabotage(worker, request) : worker.post(request)),
  }));
  await expect(trainOn(watched, graph, ENDLESS)).rejects.toThrow(new RegExp(`^A worker thread failed \\(.*${cause}`));
  expect(watched.workers).toEqual([{ stopped: true }, { stopped: true }]);
});

test("validation facts that are training facts too neither steer nor calibrate", async () => {
  const options = { dim: 2, updates: 10, threads: 1 };
  const model = await train(graph, {
    ...options,
    valid: await readGraph([...kept.slice(0, 50), ...withheld.slice(0, 30)]),
  });
  expect([model.heldOut.length / 3, model.calibration.facts]).toEqual([30, 30]);
  await expect(train(graph, { ...options, valid: graph })).rejects.toThrow("are training facts too");
});

test("the library's calls read a graph that is given as a source, and score refuses what is no list of triples", async () => {
  const options = { dim: 2, updates: 10, threads: 1 };
  const model = await train(kept, { ...options, valid: withheld });
  const valid = await readGraph(withheld);
  expect(model.weights).toEqual((await train(graph, { ...options, valid })).weights);
  expect(await evaluate(model, tableOf("test.tsv", withheld))).toEqual(await evaluate(model, valid));
  for (const triples of [graph, "test.tsv", kept[0], [null]])
    await expect(model.score(triples)).rejects.toThrow(/^Give an array of triples/);
});
