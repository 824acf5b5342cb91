import { beforeAll, describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { correlate } from "../../src/indexing/position-weights.js";
import { BATCH_ROWS, Network } from "../../src/indexing/refine/network.js";
import { accumulate, createVectors, link, refine, tuneCorpus } from "../../src/node/index.js";
import { cosine, dot } from "../indexing/fixtures.js";
import { groupedWiki } from "./fixtures.js";

const MAPS = ["linear", "mlp", "cnn"];
const SMALL = { dim: 24, minCount: 1, threads: 1 };
const noise = (random, length, reach = 1) => Array.from({ length }, () => reach * (2 * random.fraction() - 1));

/** The map in float64, for rows of 16 floats. The parameters are W, the bias and the first layer. */
function mapped(map, parameters, row) {
  const x = row.map((value) => value / Math.sqrt(dot(row, row)));
  const features = map === "cnn" ? 64 : 16;
  const [bias, layer] = [parameters.slice(16 * features), parameters.slice(17 * features)];
  const hidden = Array.from({ length: features }, (_, at) => {
    if (map === "linear") return x[at];
    const terms =
      map === "mlp"
        ? x.map((value, input) => value * layer[16 * input + at])
        : [0, 1, 2, 3, 4].map((tap) => layer[5 * (at >> 4) + tap] * (x[(at % 16) + tap - 2] ?? 0));
    return Math.max(
      0,
      terms.reduce((sum, term) => sum + term, bias[at]),
    );
  });
  return x.map((value, at) => hidden.reduce((sum, feature, from) => sum + feature * parameters[16 * from + at], value));
}

describe.each(MAPS)("the %s map", (map) => {
  test.each(["simd", "scalar"])(
    "has the loss of float64, and its finite differences as gradients (%s)",
    async (kernels) => {
      const random = new Random(5);
      const rows = Array.from({ length: 8 }, () => Array.from(Float32Array.from(noise(random, 16))));
      const table = await createVectors(rows.map((row, at) => [`r${at}`, row]));
      const network = await Network.start(table, map, random, { kernels });
      network.parameters.set(noise(random, network.parameters.length, 0.3));
      const ids = Array.from({ length: BATCH_ROWS }, () => random.below(8));
      const targets = noise(random, BATCH_ROWS / 2);
      const lossAt = (parameters) => {
        const outputs = rows.map((row) => mapped(map, parameters, row));
        return targets.reduce(
          (sum, target, at) => sum + (cosine(outputs[ids[2 * at]], outputs[ids[2 * at + 1]]) - target) ** 2,
          0,
        );
      };
      const parameters = Array.from(network.parameters);
      expect(network.learn(ids, targets)).toBeCloseTo(lossAt(parameters), 3);
      for (let at = parameters.length - 1; at >= 0; at -= parameters.length - at < 32 ? 1 : 7) {
        const [above, below] = [1e-6, -1e-6].map((step) => lossAt(parameters.with(at, parameters[at] + step)));
        expect(network.gradients[at]).toBeCloseTo((above - below) / 2e-6, 3);
      }
    },
  );
});

test("Adam's first step moves each parameter by the rate, against its gradient", async () => {
  const random = new Random(1);
  const table = await createVectors(["a", "b"].map((label) => [label, noise(random, 16)]));
  const network = await Network.start(table, "linear", random, {});
  network.learn(
    Array.from({ length: BATCH_ROWS }, (_, at) => at % 2),
    Array(BATCH_ROWS / 2).fill(1),
  );
  const signs = network.gradients.map(Math.sign);
  network.step(0.01);
  signs.forEach((sign, at) => expect(network.parameters[at]).toBeCloseTo(-0.01 * sign, 5));
  expect(network.gradients.every((value) => value === 0)).toBe(true);
});

describe("refine", () => {
  let vectors;
  beforeAll(async () => {
    vectors = await accumulate(groupedWiki(), { ...SMALL, dim: 20, passes: 1, weights: { sides: 0 } });
    // Noise in two coordinates, which a map can learn to shrink.
    const random = new Random(6);
    for (let at = 0; at < vectors.rows.length; at += vectors.dim) vectors.rows.set(noise(random, 2, 2), at + 18);
  });

  test.each(MAPS)("fits unseen entities better with %s, to the same bytes on both builds", async (map) => {
    const options = { with: map, steps: 30, rate: 0.02 };
    const { vectors: refined, report } = await refine(vectors, options);
    expect(report.steps).toBeGreaterThan(0);
    expect(report.test.after.error).toBeLessThan(report.test.before.error);
    expect(refined.rows).toEqual((await refine(vectors, { ...options, kernels: "scalar" })).vectors.rows);
    expect(await link(refined, "E3x4", { threshold: 0 })).toMatchObject([{ label: ":E3x4" }]);
  });

  test("returns its input where fitting only does harm", async () => {
    const { vectors: refined, report } = await refine(vectors, { rate: 1, steps: 1 });
    expect(report.steps).toBe(0);
    expect(report.validation.last.spearman).toBeLessThan(report.validation.before.spearman);
    expect(report.test.after).toEqual(report.test.before);
    expect(refined.rows).toEqual(vectors.rows);
  });

  test("takes its links from a graph, and asks for one where there are none", async () => {
    const random = new Random(2);
    const own = await createVectors(Array.from({ length: 80 }, (_, at) => [`:e${at}`, noise(random, 8)]));
    await expect(refine(own)).rejects.toThrow("--graph");
    const graph = Array.from({ length: 80 }, (_, at) => [`hub${at % 4}`, "has", `e${at}`]);
    expect((await refine(own, { graph, steps: 2 })).report.test.before.error).toBeGreaterThan(0);
    await expect(refine(own, { with: "rnn" })).rejects.toThrow("linear, mlp, cnn");
  });

  test.each(["", "ENTITY/"])(
    "finds a graph's entities in a word2vec file that spells them %j and a name",
    async (prefix) => {
      const graph = Array.from({ length: 80 }, (_, at) => [`hub${at % 4}`, "has", `e${at}`]);
      const reportOn = async (start) => {
        const random = new Random(2);
        const lines = graph.map(([, , name]) => `${start}${name} ${noise(random, 8).join(" ")}\n`);
        return (await refine(Buffer.from(`80 8\n${lines.join("")}`), { graph, steps: 2 })).report;
      };
      expect(await reportOn(prefix)).toEqual(await reportOn(":"));
    },
  );
});

describe("tuning on a corpus", () => {
  test("the position weights' gradient is the finite difference", () => {
    const random = new Random(4);
    const products = (a, b) => a.flatMap((row) => b.map((other) => dot(row, other)));
    const samples = Array.from({ length: 9 }, () => {
      const [a, b] = [0, 1].map(() => [0, 1, 2].map(() => noise(random, 5)));
      return { ab: products(a, b), aa: products(a, a), bb: products(b, b), target: random.fraction() };
    });
    const weights = [1, 0.5, 0.2];
    correlate(samples, weights).gradient.forEach((slope, at) => {
      const [above, below] = [1e-6, -1e-6].map((step) => correlate(samples, weights.with(at, weights[at] + step)));
      expect(slope).toBeCloseTo((above.correlation - below.correlation) / 2e-6, 6);
    });
  });

  test("learns that only the nearest word tells the group, and returns its best trial", async () => {
    const options = { ...SMALL, positionWeights: [1, 1, 1], trials: 3, passes: 1 };
    const tuning = await tuneCorpus(groupedWiki(), options);
    const { positions, trials, settings, validationMrr } = tuning;
    expect(positions.weights[0]).toBe(1);
    expect(Math.max(...positions.weights.slice(1))).toBeLessThan(0.7);
    expect(positions.after).toBeGreaterThan(positions.before);
    expect(trials).toHaveLength(5);
    expect(validationMrr).toBe(Math.max(...trials.map(({ mrr }) => mrr)));
    expect(trials).toContainEqual({
      mrr: validationMrr,
      weights: settings.weights,
      positionWeights: settings.positionWeights,
    });
  });

  test("learns from no copy of an article that it holds out", async () => {
    const [pages, options] = [groupedWiki(115), { ...SMALL, trials: 0, passes: 1 }];
    const learnt = pages.filter((_, at) => at % 10 !== 9);
    const { trials } = await tuneCorpus([...pages, ...learnt], options);
    expect((await tuneCorpus([...pages, ...pages], options)).trials).toEqual(trials);
  });

  test("needs articles to hold out", async () => {
    await expect(tuneCorpus(groupedWiki(5), SMALL)).rejects.toThrow("Give more articles with links");
  });
});
