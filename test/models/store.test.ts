import { expect, test } from "vitest";
import { writeTensorFile } from "../../src/formats/stored/writer.js";
import { toTensorFile } from "../../src/models/store.js";
import { describe, evaluate, loadModel, readGraph, train } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { bytesOf, digest, digestOf, kept, MODELS, withheld } from "../train/fixtures.js";

const AWKWARD = ["0.10", "NaN", "#metoo", "two words", "=1+1", "__proto__", "東京", "😀"];
const graph = await readGraph([...kept, ...AWKWARD.map((label) => [label, "is like", "p1"])]);
const [valid, unseen] = await Promise.all(
  [withheld.slice(0, 30), withheld.slice(30, 60)].map((facts) => readGraph(facts)),
);

const answersOf = (model) =>
  Promise.all([
    model.predict({ head: "two words", relation: "knows" }, { top: 5, novel: true }),
    model.predict({ relation: "likes", tail: "p20" }),
    model.predict({ head: "p1", tail: "p2" }),
    model.score(withheld.slice(0, 5)),
    model.neighbors("NaN"),
    evaluate(model, unseen),
    ...AWKWARD.map((label) => model.vector(label)),
  ]);

test.each(MODELS)("a saved %s model answers as the live one, and saves to the same bytes", async (name) => {
  const live = await train(graph, { model: name, dim: 6, updates: 3000, valid });
  const bytes = await bytesOf(live);
  const loaded = await loadModel(bytes, { kernels: "scalar" });
  expect(await answersOf(loaded)).toEqual(await answersOf(live));
  expect(loaded.settings).toEqual(live.settings);
  expect(await digestOf(loaded)).toBe(digest(bytes));

  expect(await describe(bytes)).toMatchObject({ kind: "model", triples: kept.length + AWKWARD.length });

  const lean = await loadModel(await bytesOf(live, { lean: true }));
  expect([lean.facts.length, lean.heldOut.length]).toEqual([0, 0]);
  expect(lean.weights).toEqual(live.weights);
});

test.each([
  ["no settings", ({ metadata }) => delete metadata.settings, "it has no settings"],
  [
    "an unknown model",
    ({ metadata }) => (metadata.settings = { ...metadata.settings, model: "other" }),
    "model must be one of",
  ],
  [
    "another dimension",
    ({ metadata }) => (metadata.settings = { ...metadata.settings, dim: 4 }),
    '"entities" has shape',
  ],
  ["no weights", ({ tensors }) => delete tensors.relations, 'no tensor "relations"'],
  ["a fact past its labels", ({ tensors }) => tensors.facts.data.fill(1e6, 2, 3), "names a label that it lacks"],
  ["a broken calibration", ({ tensors }) => tensors["calibration.scores"].data.fill(0), "calibration is not valid"],
  ["another kind", (file) => (file.kind = "checkpoint"), "a checkpoint file, not a graph model"],
])("a file with sound checksums and %s is refused", async (_, change, cause) => {
  const file = toTensorFile(await train(await readGraph(kept.slice(0, 50)), { dim: 2, updates: 10 }), false);
  change(file);
  const bytes = await bytesOf({ save: (target) => writeTensorFile(platform, target, file) });
  await expect(loadModel(bytes)).rejects.toThrow(cause);
});
