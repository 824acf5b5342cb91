import { readFileSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { evaluate, inferVector, loadModel, readGraph, train, updateModel } from "../../src/node/index.js";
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
  await expect(inferVector(old, [{ relation: "knows" }])).rejects.toThrow("one of head and tail");
  await expect(inferVector(old, [{ relation: "know", tail: "p1" }])).rejects.toThrow('Did you mean "knows"');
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
