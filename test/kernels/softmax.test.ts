import { expect } from "vitest";
import { crossEntropy, finiteDifferences, plus, sum } from "../reference/graph-models.js";
import { expectNear, kernelTest, times } from "../reference/workbench.js";

const ONCE = { dims: [1] };

/** Returns the loss, and for each query the gradients of its answer, its own entity and its candidates. */
function softmax(bench, queries, ids, weights, { sharpness = 1, samples = 8, key = 0 } = {}) {
  const written = (pick) => bench.floats(queries.flatMap(pick), { writable: true });
  const [scores, answers, owns] = [written((q) => q.scores), written((q) => q.answer), written((q) => q.own)];
  const roles = ["answerId", "anchorId"].map((role) => bench.words(queries.map((query) => query[role])));
  const picks = bench.space(2 * samples * queries.length);
  const given = [scores, queries.length, ids.length, bench.floats(weights), bench.words(ids), ...roles, answers, owns];
  const loss = bench.kernels.softmaxLoss(...given, sharpness, samples, key, picks);
  const gradients = queries.map((_, query) => {
    const row = ids.map(() => 0);
    for (let at = picks + 8 * samples * query; at < picks + 8 * samples * (query + 1); at += 8) {
      row[bench.readWords(at, 1)[0]] += bench.readFloats(at + 4, 1)[0];
    }
    return [...bench.readFloats(answers + 4 * query, 1), ...bench.readFloats(owns + 4 * query, 1), row];
  });
  return { loss, gradients };
}

function reference({ answer, own, scores, answerId, anchorId }, ids, weights, sharpness) {
  const values = [answer, own, [...scores]];
  const loss = () => {
    const rivals = values[2].map((score, at) => [
      score,
      ids[at] === answerId || ids[at] === anchorId ? 0 : weights[at],
    ]);
    return crossEntropy(values[0], [...rivals, [values[1], Number(answerId !== anchorId)]], sharpness);
  };
  return { loss: loss(), gradients: finiteDifferences(loss, values) };
}

function randomCase(bench, count) {
  const ids = times(count, (at) => at % 7);
  const weights = bench.vector(count).map((value) => Math.fround(2 + value));
  const query = (answerId, anchorId) => {
    const [answer, own, ...scores] = bench.vector(2 + count, 2);
    return { answer, own, scores, answerId, anchorId };
  };
  // The answer and the anchor are among the candidates, are one entity, and are absent.
  return { ids, weights, queries: [query(0, 3), query(6, 6), query(100, 101)] };
}

kernelTest(
  "the loss is the cross-entropy, and with many samples the gradients are its finite differences",
  (bench) => {
    for (const count of [8, 24, 72]) {
      const { queries, ids, weights } = randomCase(bench, count);
      const { loss, gradients } = softmax(bench, queries, ids, weights, { sharpness: 1.5, samples: 1024 });
      const expected = queries.map((query) => reference(query, ids, weights, 1.5));
      expectNear(loss, sum(expected.map((each) => each.loss)), 2e-5);
      gradients.forEach((gradient, at) => {
        expectNear(gradient.slice(0, 2), expected[at].gradients.slice(0, 2), 2e-4);
        // Systematic sampling misses each share by less than one sample.
        expectNear(gradient[2], expected[at].gradients[2], 1.5 / 1024);
        expectNear(sum(gradient.flat()), 0, 1e-4);
      });
    }
  },
  ONCE,
);

kernelTest(
  "with few samples the gradient is unbiased, and never falls on the answer or the anchor",
  (bench) => {
    const { queries, ids, weights } = randomCase(bench, 24);
    const { gradients } = softmax(
      bench,
      times(2000, () => queries[0]),
      ids,
      weights,
      { samples: 2, key: 0x8badf00d },
    );
    const mean = gradients.reduce(
      (total, [, , row]) => plus(total, row, 1 / 2000),
      ids.map(() => 0),
    );
    expectNear(mean, reference(queries[0], ids, weights, 1).gradients[2], 0.015);
    expect(mean.filter((_, at) => ids[at] === 0 || ids[at] === 3)).toEqual(times(7, () => 0));
  },
  ONCE,
);

kernelTest(
  "the exponential is right to 4 parts in a million, down to 2⁻⁶⁰",
  (bench) => {
    // With the answer at 0 and one rival at x, the rival's gradient over the answer's share is e^x, times its weight.
    const powers = [...times(1025, (at) => -at / 1024), ...times(473, (at) => -1 - at / 8), -61, -1000, -1e30];
    const ids = [1, ...times(7, () => 0)];
    const queries = powers.map((x) => ({ answer: 0, own: 0, scores: ids.map(() => x), answerId: 0, anchorId: 0 }));
    const weights = ids.map(() => 2 ** -30);
    const { gradients } = softmax(bench, queries, ids, weights, { sharpness: Math.LN2, samples: 1 });
    const ratios = gradients.map(([, , row], at) => row[0] / (Math.LN2 * 2 ** (Math.max(-60, powers[at]) - 30)));
    expectNear(
      ratios,
      powers.map(() => 1),
      4e-6,
    );
  },
  ONCE,
);

kernelTest(
  "scores far apart give the loss that float64 does",
  (bench) => {
    const ids = times(8, (at) => at);
    const weights = ids.map(() => 1);
    const lossOf = (answer, own, scores) =>
      softmax(bench, [{ answer, own, scores, answerId: 0, anchorId: 1 }], ids, weights).loss;
    expectNear(
      lossOf(
        500,
        0,
        ids.map(() => -500),
      ),
      0,
      1e-6,
    );
    expectNear(
      lossOf(
        -300,
        -300,
        ids.map(() => 200),
      ),
      500 + Math.log(6),
      1e-4,
    );
    expectNear(lossOf(-300, 200, [-300, 200, ...times(6, () => 0)]), 500, 1e-4);
  },
  ONCE,
);
