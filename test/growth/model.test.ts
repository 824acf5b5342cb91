import { readFileSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { evaluate, inferVector, loadModel, mergeVectors, readGraph, train, updateModel } from "../../src/node/index.js";
import { groupFacts } from "../answers/fixtures.js";
import { bytesOf, labelledFacts, temporary } from "./fixtures.js";

const { kept, withheld } = groupFacts(8, 10);
const NEW = ["p3", "p44"];
const isNew = ([head, , tail]) => NEW.includes(head) || NEW.includes(tail);
const [oldFacts, newFacts] = [kept.filter((fact) => !isNew(fact)), kept.filter(isNew)];
const groupOf = (label) => Math.floor(label.slice(1) / 10);

const models = {};
const trained = (model = "se", recipe = "fast") =>
  (models[model + recipe] ??= readGraph(oldFacts).then((graph) =>
    train(graph, { model, recipe, dim: 16, epochs: recipe === "fast" ? 40 : 150, threads: 1 }),
  ));

test.each([["se"], ["transe"], ["rotate"], ["complex"], ["se", "paper"]])(
  "%s %s: new entities join their group",
  async (...kind) => {
    const old = await trained(...kind);
    const before = await bytesOf(old);
    const grown = await updateModel(old, newFacts);
    expect([...grown.entities]).toEqual([...old.entities, ...NEW]);
    for (const label of NEW) expect(groupOf((await grown.neighbors(label, { top: 1 }))[0].label)).toBe(groupOf(label));
    const asked = await readGraph(withheld.filter((fact) => !isNew(fact)));
    expect((await evaluate(grown, asked)).mrr).toBeGreaterThan(0.85 * (await evaluate(old, asked)).mrr);

    const open = newFacts.flatMap(([head, relation, tail]) =>
      head === "p44" ? { relation, tail } : tail === "p44" ? { head, relation } : [],
    );
    expect(groupOf((await old.neighbors(await inferVector(old, open), { top: 1 }))[0].label)).toBe(4);
    expect(await bytesOf(old)).toEqual(before);
  },
);

test("rows that no new fact names keep every bit, so that many updates do not wear them down", async () => {
  const old = await trained();
  const grown = await updateModel(old, [
    ["p1", "knows", "p70"],
    ["newcomer", "knows", "p1"],
  ]);
  const moved = [];
  for (const label of old.entities) {
    if (String(await grown.vector(label)) !== String(await old.vector(label))) moved.push(label);
  }
  expect(moved.sort()).toEqual(["p1", "p70"]);
  const length = old.weights.parameters.length / old.relations.size;
  const [before, after] = [old, grown].map(({ weights }) =>
    weights.parameters.subarray(old.relations.find("likes") * length).subarray(0, length),
  );
  expect(after).toEqual(before);
});

test("new facts between old entities are learnt", async () => {
  const old = await trained();
  const added = [61, 62, 63].map((id) => ["p25", "knows", `p${id}`]);
  const grown = await updateModel(old, added);
  const [before, after] = await Promise.all([old, grown].map((model) => evaluate(model, added)));
  expect(after.meanRank).toBeLessThan(before.meanRank / 2);
});

test("a model that was trained in partitions, and one that stays on disk, grow as any other", async () => {
  const path = temporary("model.safetensors");
  // The chain makes the table too large for the smallest budget.
  const chain = Array.from({ length: 2100 }, (_, at) => [`c${at}`, "precedes", `c${at + 1}`]);
  const settings = { model: "transe", dim: 32, epochs: 20, partitions: 2, threads: 1 };
  await (await train(await readGraph([...oldFacts, ...chain]), settings)).save(path);
  const [held, onDisk] = [await loadModel(path), await loadModel(path, { memory: 1 })];
  expect(onDisk.weights.entities).not.toBeInstanceOf(Float32Array);
  const grown = await updateModel(onDisk, newFacts);
  expect(groupOf((await grown.neighbors("p44", { top: 1 }))[0].label)).toBe(4);
  expect(await bytesOf(grown)).toEqual(await bytesOf(await updateModel(held, newFacts)));
  const open = [{ relation: "knows", tail: "p1" }];
  expect(await inferVector(onDisk, open)).toEqual(await inferVector(held, open));
});

test("freezing keeps every old bit, and a new relation is still learnt", async () => {
  const old = await trained();
  const fears = Array.from({ length: 40 }, (_, at) => [
    `p${10 + (at % 10)}`,
    "fears",
    `p${60 + (((at + (at / 10) * 3) % 10) | 0)}`,
  ]);
  const grown = await loadModel(await bytesOf(await updateModel(old, [...newFacts, ...fears], { freeze: true })));
  for (const [name, values] of Object.entries(old.weights))
    expect(grown.weights[name].subarray(0, values.length)).toEqual(values);
  const [best] = await grown.predict({ head: "p12", relation: "fears" }, { novel: true });
  expect(groupOf(best.label)).toBe(6);
  const [likely, unlikely] = await grown.score([
    ["p12", "fears", best.label],
    ["p12", "fears", "p30"],
  ]);
  expect(likely.probability).toBeGreaterThan(0.5);
  expect(unlikely.probability).toBeLessThan(0.5);
  const [dense] = await grown.predict({ head: "p44", relation: "likes" }, { density: true });
  expect(dense).toMatchObject({ supported: true });
});

test("retracted facts are no longer known, and their entity forgets them", async () => {
  const old = await trained();
  const retract = oldFacts.filter((fact) => fact.includes("p25"));
  const moved = [61, 62, 63, 64, 65].flatMap((id) => [
    ["p25", "knows", `p${id}`],
    [`p${id}`, "knows", "p25"],
    [`p${id - 10}`, "likes", "p25"],
  ]);
  let report;
  const grown = await updateModel(old, moved, {
    retract: [...retract, ["x", "y", "z"]],
    onReport: (r) => (report = r),
  });
  expect(report).toMatchObject({ retractedFacts: retract.length, absentFacts: 1, newFacts: 15, newEntities: 0 });
  expect(labelledFacts(grown).filter((fact) => fact.includes("p25"))).toEqual(moved.map((fact) => fact.join(" ")));
  expect(groupOf((await grown.neighbors("p25", { top: 1 }))[0].label)).toBe(6);
});

test("a wrong fact between entities with many others fades once it is retracted", async () => {
  // Random facts, too few for a validation slice, are all learnt by heart.
  const random = new Random(1);
  const pairs = new Set(Array.from({ length: 399 }, () => random.below(36 * 36)));
  const facts = Array.from(pairs, (pair) => [`e${pair % 36}`, "knows", `e${Math.floor(pair / 36)}`]);
  const [wrong, rest] = [facts.slice(0, 10), facts.slice(10)];
  const misled = await train(facts, { dim: 32, epochs: 100, threads: 1 });
  const corrected = await updateModel(misled, [], { retract: wrong });
  const rankOf = async (model, asked) => (await evaluate(model, asked)).meanRank;
  expect(await rankOf(misled, wrong)).toBe(1);
  expect(await rankOf(corrected, wrong)).toBeGreaterThan(1.5);
  expect(await rankOf(corrected, rest)).toBeLessThan(1.05);
  const frozen = await updateModel(misled, [], { retract: wrong, freeze: true });
  expect(frozen.weights).toEqual(misled.weights);
});

test("a held-out fact that is added is learnt, and owl:sameAs gives an old entity another name", async () => {
  const valid = await readGraph(withheld);
  const old = await train(await readGraph(kept), { valid, dim: 8, epochs: 1, threads: 1 });
  const grown = await updateModel(old, [withheld[0], ["alias", "owl:sameAs", "p1"], ["alias", "likes", "p70"]]);
  expect(grown.heldOut).toEqual(old.heldOut.slice(3));
  expect(labelledFacts(grown).slice(-2)).toEqual([withheld[0].join(" "), "p1 likes p70"]);
  expect([grown.entities.size, grown.relations.size]).toEqual([old.entities.size, 2]);
  expect(
    await updateModel(grown, [
      ["alias", "owl:sameAs", "p1"],
      ["alias", "likes", "p70"],
    ]),
  ).toBe(grown);
});

test("a new display name is something new", async () => {
  const graph = await readGraph(oldFacts, { names: Buffer.from("p1\tAda\n") });
  const named = await updateModel(await trained(), graph);
  expect(named.entities.lookup("Ada")).toBe(named.entities.find("p1"));
  expect(await updateModel(named, graph)).toBe(named);
});

test("the bytes depend on neither the threads nor the build", async () => {
  const old = await trained();
  const run = async (options) => bytesOf(await updateModel(old, newFacts, { epochs: 60, ...options }));
  expect(await run({ threads: 2 })).toEqual(await run({ threads: 1, kernels: "scalar" }));
});

test("bad input is refused", async () => {
  const old = await trained();
  const lean = temporary("lean.safetensors");
  await old.save(lean, { lean: true });
  await expect(updateModel(await loadModel(lean), newFacts)).rejects.toThrow("lean");
  await expect(updateModel(old, [], { retract: oldFacts })).rejects.toThrow("every fact");
  await expect(updateModel(old, newFacts, { epochs: 0 })).rejects.toThrow("epochs must be");
  await expect(inferVector(old.vectors, [{ relation: "knows", tail: "p1" }])).rejects.toThrow("takes a graph model");
  await expect(mergeVectors([old, old])).rejects.toThrow("takes a list of vectors");
  await expect(inferVector(old, [{ relation: "knows" }])).rejects.toThrow("one of head and tail");
  await expect(inferVector(old, [{ relation: "know", tail: "p1" }])).rejects.toThrow('Did you mean "knows"');
});

test("a model that would outgrow WebAssembly's memory is refused", async () => {
  const wide = await train(await readGraph(oldFacts), { dim: 256, updates: 100, threads: 1 });
  const relations = Array.from({ length: 9000 }, (_, at) => ["p1", `r${at}`, "p2"]);
  await expect(updateModel(wide, relations)).rejects.toThrow(/^Updating this model needs 4.\d GiB.*Train it again/);
});

test("the command replaces a model in place, and says when nothing is new", async () => {
  const [path, added] = [temporary("model.safetensors"), temporary("new.tsv")];
  await (await trained()).save(path);
  writeFileSync(added, newFacts.map((fact) => fact.join("\t")).join("\n"));
  const update = (...words) =>
    spawnSync(process.execPath, ["dist/cli.js", "update", path, added, ...words], { encoding: "utf8" });
  expect(JSON.parse(update("-o", path, "--json").stdout)).toMatchObject({ changed: true, newEntities: 2 });
  const bytes = readFileSync(path);
  expect(bytes).toEqual(await bytesOf(await updateModel(await trained(), newFacts)));
  expect(update("-o", path)).toMatchObject({ status: 0, stderr: expect.stringContaining("Nothing new") });
  expect(update("-o", added)).toMatchObject({ status: 2, stderr: expect.stringContaining("would replace the input") });
  expect(readFileSync(path)).toEqual(bytes);
});
