import { beforeAll, describe, expect, test } from "vitest";
import { indices } from "../../src/core/arrays.js";
import { Random } from "../../src/core/random.js";
import { fitMix } from "../../src/evaluate/mix.js";
import { bestThreshold } from "../../src/evaluate/thresholds.js";
import { fitCurve } from "../../src/models/curve.js";
import { classify, discover, loadModel, readGraph, readRows, train, tune } from "../../src/node/index.js";
import { temporaryFolder } from "../vectors/fixtures.js";
import { groupFacts, randomModel } from "./fixtures.js";

const { kept, withheld } = groupFacts();
const truths = new Set([...kept, ...withheld].map(String));
const ERRORS = [
  ["p0", "knows", "p80"],
  ["p30", "likes", "p140"],
  ["p100", "knows", "p20"],
];
const keyOf = ({ head, relation, tail }) => String([head, relation, tail]);

function corrupt(facts, seed) {
  const random = new Random(seed);
  return facts.map((fact) => {
    for (;;) {
      const triple = fact.with(2 * random.below(2), `p${random.below(168)}`);
      if (!truths.has(String(triple))) return triple;
    }
  });
}

let model;
beforeAll(async () => {
  model = await train(await readGraph([...kept, ...ERRORS]), { dim: 16, epochs: 30, threads: 1 });
});

describe("probabilities", () => {
  test("a curve recovers the log-odds that made its samples", () => {
    const random = new Random(1);
    const truth = (x) => (x < 0 ? 0.3 * x - 1 : 2 * x - 1);
    const values = Float64Array.from({ length: 40_000 }, () => 4 * random.fraction() - 2);
    const weights = values.map((x) => (random.fraction() < 1 / (1 + Math.exp(-truth(x))) ? 1 : -1));
    const knots = Float64Array.of(-2, -1, 0, 1, 2);
    const fitted = fitCurve(knots, { values, weights }, { logOdds: knots, level: 0.01, slope: 0.1 }, Math.exp);
    knots.forEach((knot, at) => expect(Math.abs(fitted[at] - truth(knot))).toBeLessThan(0.15));
  });

  test("a curve rises even where its samples fall", () => {
    const samples = { values: Float64Array.of(0, 1, 2), weights: Float64Array.of(50, -50, 50) };
    const [a, b, c] = fitCurve(samples.values, samples, { logOdds: samples.values, level: 0.01, slope: 0.1 }, Math.exp);
    expect(a < b && b < c).toBe(true);
  });

  test("are calibrated on facts that the model never saw", async () => {
    const scored = await model.score([...withheld, ...corrupt(withheld, 1)]);
    const gaps = [0, 0, 0, 0, 0];
    scored.forEach(
      ({ probability }, at) =>
        (gaps[Math.min(4, Math.floor(5 * probability))] += probability - Number(at < withheld.length)),
    );
    expect(model.calibration.basis).toBe("held-out");
    expect(gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / scored.length).toBeLessThan(0.05);
    expect(
      scored.slice(0, withheld.length).reduce((sum, { probability }) => sum + probability, 0) / withheld.length,
    ).toBeGreaterThan(0.8);
  });

  test("survive in a lean model, which refuses what needs its facts", async () => {
    const path = temporaryFolder()("lean.safetensors");
    await model.save(path, { lean: true });
    const lean = await loadModel(path);
    expect(await lean.score(withheld)).toEqual(await model.score(withheld));
    await expect(lean.predict({ head: "p0", relation: "knows" }, { explain: true })).rejects.toThrow(/lean model/);
    await expect(lean.predict({ head: "p0", relation: "knows" }, { novel: true })).rejects.toThrow(/lean model/);
    await expect(discover(lean)).rejects.toThrow(/lean model/);
  });

  test.each([
    [[["a", "r", "a"]]],
    [
      [
        ["a", "r", "b"],
        ["b", "s", "c"],
      ],
    ],
  ])("of a tiny graph are numbers, and say what they rest on", async (facts) => {
    const tiny = await train(await readGraph(facts), { epochs: 20, threads: 1 });
    expect(tiny.calibration.basis).toBe("training");
    for (const { probability } of await tiny.score(facts)) expect(probability > 0.4 && probability <= 1).toBe(true);
  });

  test.each(["se", "complex"])("of %s are the same in predict and in score", async (name) => {
    const random = randomModel({ model: name });
    const answers = await random.predict({ relation: "r1", tail: "e4" });
    const scored = await random.score(answers.map(({ label }) => [label, "r1", "e4"]));
    expect(answers.map(({ probability }) => probability)).toEqual(scored.map(({ probability }) => probability));
  });
});

describe("predict", () => {
  const question = { head: "p3", relation: "knows" };

  test("hides just the known facts, and keeps to the candidates", async () => {
    const all = await model.predict(question, { top: 1000 });
    const given = kept.filter(([head, relation]) => head === "p3" && relation === "knows").map(([, , tail]) => tail);
    expect(
      all
        .filter(({ known }) => known)
        .map(({ label }) => label)
        .sort(),
    ).toEqual(given.sort());
    expect(await model.predict(question, { top: 1000, novel: true })).toEqual(all.filter(({ known }) => !known));
    for (const size of [3, 60]) {
      const candidates = Array.from({ length: size }, (_, at) => `p${2 * at}`);
      expect(await model.predict(question, { candidates, top: 5 })).toEqual(
        all.filter(({ label }) => candidates.includes(label)).slice(0, 5),
      );
    }
    await expect(model.predict(question, { candidates: ["p1", "q1"] })).rejects.toThrow(/Unknown candidate "q1"/);
  });

  test("marks known facts from the first question on, whichever part is asked for", async () => {
    const fresh = randomModel();
    const [head, relation, tail] = ["e", "r", "e"].map((prefix, at) => prefix + fresh.facts[at]);
    for (const [asked, label] of [
      [{ relation, tail }, head],
      [{ head, tail }, relation],
      [{ head, relation }, tail],
    ]) {
      expect(await fresh.predict(asked, { candidates: [label] })).toMatchObject([{ label, known: true }]);
    }
  });

  test("names the relation between two entities", async () => {
    const answers = await model.predictAll(
      withheld.map(([head, , tail]) => ({ head, tail })),
      { top: 1 },
    );
    expect(answers.filter(([{ label }], at) => label === withheld[at][1]).length).toBeGreaterThan(
      0.95 * withheld.length,
    );
  });

  test.each([{}, { novel: true }, { density: true, explain: true }])(
    "answers many questions as it does each, with %j",
    async (options) => {
      const questions = withheld.slice(0, 30).map(
        ([head, relation, tail], at) =>
          [
            { head, relation },
            { relation, tail },
            { head, tail },
          ][at % 3],
      );
      expect(await model.predictAll(questions, options)).toEqual(
        await Promise.all(questions.map((each) => model.predict(each, options))),
      );
    },
  );

  test("says on which line a label is unknown", async () => {
    await expect(model.predictAll([{ head: "p1", relation: "know", line: 7 }], { file: "q.tsv" })).rejects.toThrow(
      /^q.tsv:7: Unknown relation "know"/,
    );
  });
});

test("score names an unknown label's row, or skips it", async () => {
  const rows = await readRows(
    new File([`${kept[0].join("\t")}\np1\tknows\tnobody\n${kept[1].join("\t")}`], "asked.tsv"),
  );
  await expect(model.score(rows)).rejects.toThrow(/^asked.tsv:2: Unknown entity "nobody"/);
  expect(await model.score(rows, { skipUnknown: true })).toEqual(await model.score(kept.slice(0, 2)));
});

describe("classify", () => {
  const labelled = (facts, seed, more = []) =>
    readRows([
      ...facts.map((fact) => [...fact, true]),
      ...corrupt(facts, seed).map((triple) => [...triple, false]),
      ...more,
    ]);

  test("a threshold lies midway in the best gap, and never splits equal values", () => {
    expect(bestThreshold([1, 2, 4, 8, 9], [0, 0, 1, 1, 1], indices(5))).toBe(3);
    expect(bestThreshold([1, 2, 2, 2, 6], [0, 0, 0, 1, 1], indices(5))).toBe(4);
  });

  test("a mix recovers the log-odds that made its rows, and rows of one class change nothing", () => {
    const random = new Random(2);
    const [odds, other] = [8, 50].map((span) => Array.from({ length: 20_000 }, () => span * (random.fraction() - 0.5)));
    const actual = (row) => 0.3 * odds[row] - 0.1 * other[row] + 1;
    const truth = odds.map((_, row) => Number(random.fraction() < 1 / (1 + Math.exp(-actual(row)))));
    const signals = [odds, other, odds.map(() => 7)];
    const mix = fitMix(signals, truth, indices(truth.length));
    for (const row of indices(20)) expect(Math.abs(mix(signals, row) - actual(row))).toBeLessThan(0.15);
    expect(fitMix(signals, truth, Uint32Array.of(0))(signals, 5)).toBe(odds[5]);
  });

  test.each(["mix", "log-odds"])("by %s counts the triples with unknown labels", async (measure) => {
    const strangers = [
      ["x", "knows", "p1", true],
      ["x", "knows", "p2", true],
      ["x", "knows", "p3", false],
    ];
    const rows = await labelled(withheld.filter((_, at) => at % 2).slice(0, 100), 2, strangers);
    const result = await classify(model, rows, {
      valid: await labelled(
        withheld.filter((_, at) => at % 2 === 0),
        3,
      ),
      measure,
    });
    expect(result).toMatchObject({
      triples: 203,
      unknown: 3,
      accuracy: expect.closeTo((200 * result.accuracyOnKnown + 1) / 203),
    });
    expect(result.accuracyOnKnown).toBeGreaterThan(0.9);
  });

  test("refuses a file with one class", async () => {
    const rows = await labelled(withheld, 2);
    await expect(classify(model, rows, { valid: await readRows(withheld) })).rejects.toThrow(
      /marked false|marked true/,
    );
    await expect(classify(model, { ...rows, truth: rows.truth.map(() => 0) }, { valid: rows })).rejects.toThrow(
      /every triple is marked false/,
    );
  });
});

describe("discover", () => {
  test("lists distinct new triples that follow the graph's rule", async () => {
    const found = await discover(model, { top: 200 });
    const known = new Set(kept.map(String));
    const group = (label) => Math.floor(Number(label.slice(1)) / 14);
    expect(new Set(found.map(keyOf)).size).toBe(200);
    expect(found.filter((triple) => known.has(keyOf(triple)) || triple.head === triple.tail)).toEqual([]);
    const fitting = found.filter(
      ({ head, relation, tail }) => (group(head) + Number(relation === "likes")) % 12 === group(tail),
    );
    expect(fitting.length).toBeGreaterThan(180);
  });

  test("keeps to the given relations and count of queries", async () => {
    const found = await discover(model, { relations: ["likes"], questions: 2 });
    expect(new Set(found.map(({ relation }) => relation))).toEqual(new Set(["likes"]));
    expect(found.length).toBeLessThanOrEqual(16);
  });

  test("finds planted errors", async () => {
    expect((await discover(model, { doubtful: true, top: 30 })).map(keyOf)).toEqual(
      expect.arrayContaining(ERRORS.map(String)),
    );
  });
});

describe("tune", () => {
  test("gives the settings of its last round's best trial, which train accepts", async () => {
    const graph = await readGraph(kept);
    const { settings, trials, validationMrr } = await tune(graph, { time: 3, threads: 1, models: ["se", "complex"] });
    const last = trials
      .filter(({ round }) => round === trials.at(-1).round)
      .sort((a, b) => b.validationMrr - a.validationMrr);
    expect(validationMrr).toBe(last[0].validationMrr);
    const { updates: _updates, stopEarly: _stopEarly, ...chosen } = last[0].settings;
    expect(settings).toMatchObject(chosen);
    expect((await train(graph, { settings, epochs: 1, threads: 1 })).settings).toMatchObject(chosen);
  });

  test("says why a graph with nothing to hold out cannot be tuned", async () => {
    await expect(tune(await readGraph([["a", "r", "b"]]))).rejects.toThrow(/no fact can be held out/);
  });
});
