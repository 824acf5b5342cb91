import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { idsOf, rowOf } from "../../src/vectors/table.js";
import { randomVectors, vectorsOf } from "./fixtures.js";

const unit = (row) => {
  const length = Math.hypot(...row);
  return Array.from(row, (value) => value / length);
};

/** Every row's score in float64. */
function referenceScores({ rows, dim, size, metric }, query) {
  const scores = new Float64Array(size);
  const queryLength = Math.hypot(...query);
  for (let id = 0; id < size; id++) {
    let [dot, squares, gaps] = [0, 0, 0];
    for (let at = 0; at < dim; at++) {
      const value = rows[id * dim + at];
      dot += value * query[at];
      squares += value * value;
      gaps += Math.abs(value - query[at]);
    }
    scores[id] = metric === "l1" ? -gaps : dot / Math.sqrt(squares) / queryLength;
  }
  return scores;
}

/** The found ids must have the best scores there are, in order, to within float32's error. */
function expectBest(scores, ids, among) {
  const best = Float64Array.from(among, (id) => -scores[id]).sort();
  const slack = (score) => 2e-6 * Math.max(1, Math.abs(score));
  expect(new Set(ids).size).toBe(ids.length);
  ids.forEach((id, rank) => expect(Math.abs(scores[id] + best[rank])).toBeLessThan(slack(best[rank])));
}

describe.each(["cosine", "l1"])("%s", (metric) => {
  test.each([1, 3, 50, 67])("neighbours agree with float64 at %i dimensions", async (dim) => {
    const vectors = randomVectors(777, dim, metric);
    const scores = referenceScores(vectors, rowOf(vectors, 5));
    for (const kind of [undefined, "entity"]) {
      const found = await vectors.neighbors("w5", { top: 20, kind });
      const ids = found.map(({ label }) => vectors.labels.find(label));
      expect(ids).toHaveLength(20);
      expectBest(
        scores,
        ids,
        idsOf(vectors, kind).filter((id) => id !== 5),
      );
      found.forEach(({ score }, at) => expect(score).toBeCloseTo(scores[ids[at]], 4));
    }
  });

  test("a scan, a sketch and a batch give the same bits, in both builds", async () => {
    const [size, dim] = [12_003, 67];
    const random = new Random(3);
    const far = Array.from({ length: dim }, () => 40 * (random.fraction() - 0.3));
    const spike = Array.from({ length: dim }, (_, at) => Number(at === dim - 1));
    const queries = ["w0", "w12002", "w77", far, spike, Array(dim).fill(0)];
    const scanned = [];
    for (const query of queries) scanned.push(await randomVectors(size, dim, metric).neighbors(query, { top: 30 }));
    for (const kernels of ["simd", "scalar"]) {
      const vectors = randomVectors(size, dim, metric, { kernels });
      await vectors.neighbors("w1");
      expect(await Promise.all(queries.map((query) => vectors.neighbors(query, { top: 30 })))).toEqual(scanned);
      expect(await vectors.neighborsOfEach(queries, { top: 30 })).toEqual(scanned);
    }
  });

  test("analogies in a batch agree with float64, whether or not they share terms", async () => {
    const vectors = randomVectors(1001, 19, metric);
    const random = new Random(4);
    const draw = (count, terms) => Array.from({ length: count }, () => [0, 0, 0].map(() => random.below(terms)));
    const questions = [...draw(2600, 12), ...draw(300, 1001)];
    const among = idsOf(vectors, "word");
    const answers = await (await vectors.space()).analogies(questions, 4, among);
    for (let at = 0; at < questions.length; at += 13) {
      const [a, b, c] = questions[at].map((id) => (metric === "l1" ? rowOf(vectors, id) : unit(rowOf(vectors, id))));
      const query = Array.from(a, (_, index) => b[index] - a[index] + c[index]);
      expect(answers[at]).toHaveLength(4);
      expectBest(referenceScores(vectors, query), answers[at], among);
    }
  });
});

test("asking for more neighbours than there are gives them all", async () => {
  const vectors = randomVectors(1500, 5, "cosine");
  expect(await vectors.neighbors("w3", { top: 1e9 })).toHaveLength(1499);
  expect(await vectors.neighbors("w3", { kind: "class" })).toEqual([]);
});

test("a vector that is not finite is an error, and never a figure", async () => {
  await expect(vectorsOf({ a: [1, 0], b: [NaN, 1] }).neighbors("a")).rejects.toThrow(/not finite/);
});

test("a batch stops when it is aborted", async () => {
  const signal = AbortSignal.abort(new Error("enough"));
  await expect(randomVectors(100, 5, "l1").neighborsOfEach(["w1"], { signal })).rejects.toThrow("enough");
});

test("two threads find what one does", async () => {
  const queries = Array.from({ length: 3000 }, (_, id) => `w${id}`);
  const search = (threads) => randomVectors(22_000, 64, "cosine", { threads }).neighborsOfEach(queries, { top: 2 });
  expect(await search(2)).toEqual(await search(1));
});
