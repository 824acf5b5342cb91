import { describe, expect, test } from "vitest";
import { Answers } from "../../src/graph/answers.js";
import { queriesOf } from "../../src/graph/queries.js";
import { CountsScorer } from "../../src/models/counts-scorer.js";
import { DensityScorer } from "../../src/models/density-scorer.js";
import { SeparateScorer } from "../../src/models/separate-scorer.js";
import { Model } from "../../src/models/model.js";
import { evaluate, readGraph } from "../../src/node/index.js";
import { randomModel, referenceLogDensity, referenceTerms, triplesOf } from "./fixtures.js";

const tripleOf = (anchor, direction, answer) =>
  direction % 2 ? [answer, direction >> 1, anchor] : [anchor, direction >> 1, answer];

/** Standings by brute force. `keysOf` gives each candidate a list of numbers, compared in turn. */
async function referenceStandings(queries, known, keysOf) {
  const standings = [];
  for (const [anchor, direction, answer] of triplesOf(queries)) {
    const keys = await keysOf(anchor, direction);
    const compare = (key) =>
      key.map((value, at) => (value === keys[answer][at] ? 0 : Math.sign(value - keys[answer][at]))).find(Boolean) ?? 0;
    const signs = keys.filter((_, id) => id !== answer && !known?.has(anchor, direction, id)).map(compare);
    standings.push(...[1, 0].map((sign) => signs.filter((each) => each === sign).length));
  }
  return standings;
}

/** Some learnt facts, one of them twice, and some new ones, one with no support. */
function questionsOf({ facts, entities }) {
  const last = entities.size - 1;
  return queriesOf(
    Uint32Array.of(
      ...facts.subarray(0, 18),
      ...facts.subarray(0, 3),
      0,
      0,
      30,
      1,
      1,
      17,
      25,
      2,
      3,
      last,
      0,
      last,
      last,
      1,
      2,
    ),
  );
}

describe.each([
  ["se", 6, 0.02, 40],
  ["se", 11, 0.5, 300],
  ["transe", 3, 0.001, 40],
  ["rotate", 10, 5, 40],
  ["complex", 4, 0.01, 40],
])("the density of %s at d = %i and variance %f", (name, dim, variance, entityCount) => {
  const model = randomModel({ model: name, dim, entityCount });
  const ids = [...Array(entityCount).keys()];

  test.each([true, false])("ranks as the formula does (filtered: %s)", async (filtered) => {
    const queries = questionsOf(model);
    const known = filtered ? Answers.of([model.facts], entityCount) : undefined;
    const engine = await model.engine();
    const expected = await referenceStandings(queries, known, (anchor, direction) =>
      Array.from(engine.scoreEntities(anchor, direction), (score, id) => {
        const density = referenceLogDensity(model, tripleOf(anchor, direction, id), variance);
        return [Math.fround(density), density === -Infinity ? score : 0];
      }),
    );
    const standings = await new DensityScorer(model, variance).standings(queries, known, { threads: 1 });
    // Densities that differ only past float32's precision may tie.
    for (let at = 0; at < expected.length; at += 2) {
      expect(standings[at]).toBeLessThanOrEqual(expected[at] + expected[at + 1]);
      expect(standings[at] + standings[at + 1]).toBeGreaterThanOrEqual(expected[at]);
    }
    expect(expected.filter((count, at) => count !== standings[at]).length).toBeLessThan(expected.length / 4);
  });

  test.each([
    [{ head: "e0", relation: "r1" }, (id) => [0, 1, id], entityCount],
    [{ relation: "r2", tail: "e1" }, (id) => [id, 2, 1], entityCount],
    [{ head: "e0", tail: "e2" }, (id) => [0, id, 2], 3],
  ])("answers %j with the formula's densities and their shares", async (question, tripleAt, count) => {
    const expected = ids.slice(0, count).map((id) => referenceLogDensity(model, tripleAt(id), variance));
    const most = Math.max(...expected);
    const total = expected.reduce((sum, value) => sum + Math.exp(value - most), 0);
    const answers = await model.predict(question, { density: true, variance, top: count });
    expect(answers).toHaveLength(count);
    for (const { label, score, probability, supported } of answers) {
      const density = expected[Number(label.slice(1))];
      expect(supported).toBe(density > -Infinity);
      if (supported) expect(Math.abs(score - density)).toBeLessThan(1e-4 * (1 - density));
      expect(probability).toBeCloseTo(Math.exp(density - most) / total, 3);
    }
    expect(answers.map(({ score }) => score)).toEqual(answers.map(({ score }) => score).sort((a, b) => b - a));
  });
});

test("the scalar build gives the same densities, bit for bit", async () => {
  const ask = (kernels) =>
    randomModel({ dim: 13, options: { kernels } }).predict({ head: "e0", relation: "r0" }, { density: true, top: 40 });
  expect(await ask("scalar")).toEqual(await ask("simd"));
});

test("a query with no support gets the model's own order, and says so", async () => {
  const model = randomModel();
  const question = { head: "e39", tail: "e39" };
  const answers = await model.predict(question, { density: true });
  expect(answers.map(({ label }) => label)).toEqual((await model.predict(question)).map(({ label }) => label));
  expect(answers.map(({ supported }) => supported)).toEqual([false, false, false]);
  expect(answers.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 5);
});

test("an answer's reasons are its heaviest terms", async () => {
  const model = randomModel();
  for (const { label, reasons } of await model.predict({ head: "e0", relation: "r0" }, { explain: 2, variance: 0.3 })) {
    const terms = referenceTerms(model, [0, 0, Number(label.slice(1))], 0.3).sort((a, b) => b.term - a.term);
    const total = terms.reduce((sum, { term }) => sum + Math.exp(term), 0);
    expect(reasons).toEqual(
      terms.slice(0, 2).map(({ fact: [h, r, t], term }) => ({
        head: `e${h}`,
        relation: `r${r}`,
        tail: `e${t}`,
        weight: expect.closeTo(Math.exp(term) / total, 4),
      })),
    );
  }
});

test.each([true, false])("Counts ranks by how often a candidate has the role (filtered: %s)", async (filtered) => {
  const model = randomModel();
  const queries = questionsOf(model);
  const known = filtered ? model.known : undefined;
  const count = (id, direction) =>
    triplesOf(model.facts).filter((fact) => fact[1] === direction >> 1 && fact[direction % 2 ? 0 : 2] === id).length;
  const expected = await referenceStandings(queries, known, (_anchor, direction) =>
    Array.from({ length: 40 }, (_, id) => [count(id, direction)]),
  );
  expect([...(await new CountsScorer(model).standings(queries, known))]).toEqual(expected);
});

test("EMB ranks by each relation's own model, with the entities that it lacks last", async () => {
  const whole = randomModel();
  const small = randomModel({ entityCount: 28, seed: 1 });
  const weights = { ...small.weights, parameters: small.weights.parameters.slice(0, 72) };
  const part = new Model(small.platform, {
    ...small,
    weights,
    relations: small.relations.select([1]),
    facts: new Uint32Array(0),
  });
  const engine = await part.engine();
  const queries = questionsOf(whole);
  const expected = await referenceStandings(queries, whole.known, (anchor, direction) => {
    const scores = direction >> 1 === 1 && anchor < 28 ? engine.scoreEntities(anchor, direction % 2) : [];
    return Array.from({ length: 40 }, (_, id) => [scores[id] ?? -Infinity]);
  });
  expect([...(await new SeparateScorer(whole, [part]).standings(queries, whole.known, {}))]).toEqual(expected);
});

test("evaluating one side gives that side's figures", async () => {
  const model = randomModel();
  const graph = await readGraph([
    ["e1", "r0", "e7"],
    ["e5", "r2", "e3"],
    ["e5", "r2", "stranger"],
  ]);
  const { tail } = await evaluate(model, graph, { scorer: "density" });
  expect(await evaluate(model, graph, { scorer: "density", side: "tail" })).toMatchObject({
    ...tail,
    queries: 2,
    skipped: 1,
  });
});
