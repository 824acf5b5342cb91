import { expect, test } from "vitest";
import { Labels } from "../../src/core/labels.js";
import { ranksOf } from "../../src/evaluate/ranks.js";
import { queriesOf } from "../../src/graph/queries.js";
import { Model } from "../../src/models/model.js";
import { DivergenceError, evaluate, readGraph } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { randomModel } from "../answers/fixtures.js";
import { fileOf } from "../formats/graph-fixtures.js";
import { SCORES } from "../reference/graph-models.js";
import { BUILDS, expectNear, times } from "../reference/workbench.js";
import { MODELS } from "../train/fixtures.js";

/** TransE on a line: a at 0, b and c at 1, d at 2, e at 3, and a relation that goes 1 to the right. */
function lineModel(facts = [], heldOut = []) {
  const idsOf = (pairs) =>
    Uint32Array.from(pairs.flatMap(([head, tail]) => ["abcde".indexOf(head), 0, "abcde".indexOf(tail)]));
  return new Model(platform, {
    settings: randomModel({ model: "transe", dim: 1 }).settings,
    entities: Labels.from("abcde"),
    relations: Labels.from("r"),
    weights: { entities: Float32Array.of(0, 1, 1, 2, 3), parameters: Float32Array.of(1, -1) },
    facts: idsOf(facts),
    heldOut: idsOf(heldOut),
  });
}

const textOf = (pairs) => pairs.map(([head, tail]) => `${head}\tr\t${tail}\n`).join("");
const graphOf = (...pairs) => readGraph(fileOf("facts.tsv", textOf(pairs)));
const meanRanks = ({ tail, head }) => [tail.meanRank, head.meanRank];

test("ranks worked out on paper, with ties counted half", async () => {
  // (a, r, ?) asks at 1: b and c are 0 away, a and d 1, e 2. So d has two above it and one beside it.
  // (?, r, d) asks at 1 too, and a stands just as d did.
  expect(meanRanks(await evaluate(lineModel(["ee"]), await graphOf("ad")))).toEqual([3.5, 3.5]);
  // (d, r, ?) asks at 3, where e is alone. (?, r, e) asks at 2, where d is.
  // (a, r, b): b ties with c. (?, r, b) asks at 0, where a is alone.
  const figures = await evaluate(lineModel(), await graphOf("de", "ab", "ad"), { raw: true });
  expect(figures).toMatchObject({ protocol: "raw", queries: 6, skipped: 0, hits1: 3 / 6, hits3: 4 / 6, hits10: 1 });
  expect(meanRanks(figures)).toEqual([(1 + 1.5 + 3.5) / 3, (1 + 1 + 3.5) / 3]);
  expect(figures.mrr).toBeCloseTo((3 + 1 / 1.5 + 2 / 3.5) / 6, 12);
});

test("the filter holds training, validation and test facts with no flag, and unknown labels are counted", async () => {
  // Of (a, r, ?), b was learnt, c was held out and a is a test fact, which leaves nothing near d.
  const model = lineModel(["ab"], ["ac"]);
  const figures = await evaluate(model, await graphOf("ad", "aa", "az"));
  expect(figures).toMatchObject({ protocol: "filtered", queries: 4, skipped: 2, tail: { meanRank: 1, skipped: 1 } });
  // (?, r, d) is as before. (?, r, a) asks at −1, nearest to a.
  expect(figures.head.meanRank).toBe((3.5 + 1) / 2);

  const splits = Object.entries({ train: "bd", valid: "cd", test: "ad" }).map(([name, pair]) => [
    name,
    fileOf(`${name}.tsv`, textOf([pair])),
  ]);
  const folder = await readGraph(Object.fromEntries(splits));
  expect(meanRanks(await evaluate(model, folder))).toEqual([1.5, 1.5]);
  expect(meanRanks(await evaluate(model, folder, { raw: true }))).toEqual([3.5, 3.5]);
});

const someFacts = (model, count) =>
  readGraph(times(count, (at) => [`e${at}`, `r${at % 3}`, `e${(7 * at + 1) % model.entities.size}`]));

test.each(MODELS)("where %s scores every candidate alike, it ranks as chance does", async (name) => {
  for (const value of [0, 0.3]) {
    const model = randomModel({ model: name, entityCount: 301 });
    model.weights.entities.fill(value);
    expect(await evaluate(model, await someFacts(model, 9), { raw: true })).toMatchObject({ meanRank: 151, hits10: 0 });
  }
});

test.each(MODELS)("where a score of %s is not finite, there is an error and no figure", async (name) => {
  for (const value of [NaN, Infinity, 3e38]) {
    const model = randomModel({ model: name });
    model.weights.entities.fill(value, -6);
    model.weights.parameters.fill(4);
    await expect(evaluate(model, await someFacts(model, 3)), `${value}`).rejects.toThrow(DivergenceError);
    await expect(model.predict({ head: "e0", relation: "r0" }), `${value}`).rejects.toThrow(DivergenceError);
  }
});

test.each(MODELS.flatMap((name) => BUILDS.map((kernels) => [name, kernels])))(
  "scans of %s on the %s build agree with float64, over several blocks and runs",
  async (name, kernels) => {
    const model = randomModel({ model: name, entityCount: 263, factCount: 1100, options: { kernels } });
    const cut = (values, length) =>
      times(values.length / length, (at) => Array.from(values.slice(at * length, (at + 1) * length)));
    const entities = cut(model.weights.entities, 6);
    const parameters = cut(cut(model.weights.parameters, 6), name === "se" ? 6 : 1);
    const queries = queriesOf(model.facts);
    const ranks = ranksOf(await model.scorer.standings(queries, model.known, {}));
    const best = await model.scorer.best(queries, model.known, 3, {});
    const engine = await model.engine();

    for (let query = 0; query < queries.length / 3; query += 37) {
      const [anchor, direction, answer] = queries.subarray(3 * query);
      const scores = entities.map((row) =>
        SCORES[name](entities[anchor], parameters[direction], row, parameters[direction ^ 1]),
      );
      const rivals = [...scores.keys()].filter((id) => !model.known.has(anchor, direction, id));
      expect(ranks[query]).toBe(1 + rivals.filter((id) => scores[id] > scores[answer]).length);
      expect(best[query].map(({ id }) => id)).toEqual(rivals.sort((a, b) => scores[b] - scores[a]).slice(0, 3));
      // The second time, the engine has kept the moved table.
      for (let asked = 0; asked < 2; asked++)
        expectNear(Array.from(engine.scoreEntities(anchor, direction)), scores, 1e-5);
    }
  },
);

test("splits with no test facts are refused, and their training facts not ranked instead", async () => {
  const splits = { train: fileOf("train.tsv", textOf(["bd"])), valid: fileOf("valid.tsv", textOf(["cd"])) };
  await expect(evaluate(lineModel(["bd"]), await readGraph(splits))).rejects.toThrow("no test facts");
});
