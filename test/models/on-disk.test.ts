// A model whose entities stay in its file answers as one in memory does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, exportVectors, loadModel, readGraph, train } from "../../src/node/index.js";
import { digest, digestOf, scratchFolder } from "../train/fixtures.js";

// At 126 floats a row, these fill two slabs of a scan and part of a third.
const COUNT = 70_000;
const facts = Array.from({ length: COUNT }, (_, at) => [`e ${at}`, `r${at % 3}`, `e ${(at * 7 + 1) % COUNT}`]);
const graph = await readGraph(facts);
const asked = facts.filter((_, at) => at % 7001 === 0);

const answersOf = (model) =>
  Promise.all([
    model.predict({ head: "e 69999", relation: "r1" }, { novel: true, explain: true }),
    model.predict({ head: "e 5", tail: "e 36" }),
    model.predictAll(
      asked.map(([, relation, tail]) => ({ relation, tail })),
      { novel: true },
    ),
    model.score(asked),
    model.neighbors("e 40000"),
    model.vector("e 69999"),
    evaluate(model, asked),
  ]);

test.each([
  ["complex", 126],
  ["se", 7],
])("%s gives the same answers, exports and bytes", async (model, dim) => {
  const folder = scratchFolder();
  const output = join(folder, "model");
  const live = await train(graph, { model, dim, updates: 2000, valid: [["e 1", "r0", "e 2"]], output, threads: 1 });
  const stored = await loadModel(output, { memory: 1 });
  expect(stored.weights.entities).not.toBeInstanceOf(Float32Array);
  expect(await answersOf(stored)).toEqual(await answersOf(live));
  expect(await digestOf(stored)).toBe(digest(readFileSync(output)));

  const exported = async (from) => {
    await exportVectors(from, join(folder, "vectors"), { format: "word2vec-binary" });
    return digest(readFileSync(join(folder, "vectors")));
  };
  expect(await exported(stored)).toBe(await exported(live));
});
