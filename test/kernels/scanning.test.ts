import { expect } from "vitest";
import { Comparator, scratchBytes } from "../../src/kernels/abi/blocks.js";
import { clearHeaps, readHeap } from "../../src/kernels/heaps.js";
import { COMPARATORS, finiteDifferences, plus, sum } from "../reference/graph-models.js";
import { expectNear, kernelTest, padded, times } from "../reference/workbench.js";

function scoreBlock(bench, comparator, queries, candidates) {
  const { kernels, rowBytes } = bench;
  const [queriesAt, candidatesAt] = [bench.rows(queries), bench.rows(candidates)];
  const stride = padded(candidates.length);
  const scores = bench.space(queries.length * stride);
  const scratch = bench.space(scratchBytes(queries.length + candidates.length, rowBytes) / 4);
  const tolerance = kernels.scoreBlock(
    comparator,
    queriesAt,
    queries.length,
    candidatesAt,
    candidates.length,
    rowBytes,
    scores,
    scratch,
  );
  return { scores, stride, tolerance, rows: [comparator, queriesAt, candidatesAt, rowBytes] };
}

/** Multiples of 1/16, whose float32 scores are exact, so that they tie just where float64's do. */
const coarse = (bench, count) => bench.vectors(count).map((row) => row.map((value) => Math.round(16 * value) / 16));

for (const [name, comparator] of Object.entries(Comparator)) {
  const score = COMPARATORS[name];

  kernelTest(`scorePairs, ${name}`, (bench) => {
    const [queries, candidates, out] = [bench.vectors(5), bench.vectors(5), bench.space(5)];
    for (const stride of [1, 0]) {
      bench.kernels.scorePairs(
        comparator,
        bench.rows(queries),
        stride * bench.rowBytes,
        bench.rows(candidates),
        5,
        bench.rowBytes,
        out,
      );
      expectNear(
        bench.readFloats(out, 5),
        candidates.map((row, at) => score(queries[stride * at], row)),
        2e-5,
      );
    }
  });

  kernelTest(`scoreBlock, ${name}, keeps within the tolerance that it states`, (bench) => {
    const level = (value) => times(bench.dim, () => value);
    const spike = (value) => times(bench.dim, (at) => (at ? 0 : value));
    const blocks = [
      [bench.vectors(1), bench.vectors(1)],
      [bench.vectors(5), bench.vectors(13)],
      [bench.vectors(7, 1e-9), bench.vectors(8, 1e-9)],
      [bench.vectors(4, 1e9), bench.vectors(3, 1e-3)],
      [[level(0)], [level(0)]],
      // The largest sums that 16 bits must hold.
      times(2, () => [level(1), level(-1)]),
      times(2, () => [spike(1), spike(-1)]),
    ];
    for (const [queries, candidates] of blocks) {
      const { scores, stride, tolerance } = scoreBlock(bench, comparator, queries, candidates);
      const expected = queries.map((query) =>
        times(stride, (at) => (candidates[at] ? score(query, candidates[at]) : -Infinity)),
      );
      expectNear(bench.readFloats(scores, queries.length * stride), expected, tolerance);
      const [a, b] = [queries, candidates].map((rows) => Math.max(1e-14, ...rows.flat().map(Math.abs)));
      expect(tolerance).toBeLessThan(0.006 * bench.dim * (name === "l1" ? a + b : a * b));
    }
  });

  kernelTest(`the backward passes of ${name} agree with finite differences`, (bench) => {
    const { kernels, rowBytes } = bench;
    const [queries, candidates] = times(2, () => bench.vectors(3));
    // sign(0) is 0.
    candidates[0][0] = queries[0][0];
    const check = (pairs, pullBack) => {
      const before = times(2, () => bench.vectors(3));
      const gradients = before.map((rows) => bench.rows(rows, { writable: true }));
      pullBack(bench.rows(queries), bench.rows(candidates), gradients);
      const loss = () =>
        sum(pairs.map(([query, candidate, weight]) => weight * score(queries[query], candidates[candidate])));
      const expected = finiteDifferences(loss, [queries, candidates]).map((rows, side) =>
        rows.map((row, at) => plus(row, before[side][at])),
      );
      expectNear(
        gradients.map((at) => bench.readRows(at, 3)),
        expected,
        1e-5,
      );
    };
    const weights = [0.5, 0, -2];
    check(
      weights.map((weight, at) => [at, at, weight]),
      (q, c, gradients) => kernels.pullBackPairs(comparator, q, c, 3, rowBytes, bench.floats(weights), ...gradients),
    );
    const picked = [0, 2, 1, 1, 2, 0].map((candidate, at) => [at >> 1, candidate, at === 4 ? 0 : at - 2.5]);
    const picks = bench.words(
      picked.flatMap(([, candidate, weight]) => [candidate, ...new Uint32Array(Float32Array.of(weight).buffer)]),
    );
    check(picked, (q, c, gradients) => kernels.pullBackPicks(comparator, q, 3, c, rowBytes, picks, 2, ...gradients));
  });

  kernelTest(`masking, counting and keeping the best by ${name} are exact over blocks, ties included`, (bench) => {
    const { kernels, machine } = bench;
    const queries = coarse(bench, 3);
    const distinct = coarse(bench, 40);
    // Every score occurs twice or more. One long row makes its block's rounding too coarse to order the others.
    const candidates = [...distinct, distinct[0].map((value) => 8192 * value), ...distinct, ...distinct.slice(0, 2)];
    const lists = [[], [1, 44, 45, 82], [0, 2, 3, 40]];
    const answers = [0, 1, 7];
    const listed = [bench.words(lists.flat()), bench.words([0, 0, 0, 4, 4, 8])];
    const targets = bench.floats(answers.map((answer, at) => score(queries[at], candidates[answer])));
    const counts = bench.words(
      times(6, () => 0),
      { writable: true },
    );
    const heaps = [1, 6, 90].map((top) => ({ top, at: bench.space(6 * top) }));
    for (const { top, at } of heaps) clearHeaps(machine, at, 3, top);

    for (const [first, count] of [
      [0, 45],
      [45, 38],
    ]) {
      const { scores, tolerance, rows } = scoreBlock(
        bench,
        comparator,
        queries,
        candidates.slice(first, first + count),
      );
      kernels.maskListed(scores, 3, count, first, ...listed);
      kernels.countBetter(scores, 3, count, tolerance, ...rows, targets, counts);
      for (const { top, at } of heaps) kernels.keepBest(scores, 3, count, tolerance, ...rows, first, top, at);
    }

    queries.forEach((query, index) => {
      const ranked = candidates
        .map((row, id) => ({ id, score: score(query, row) }))
        .filter(({ id }) => !lists[index].includes(id))
        .sort((a, b) => b.score - a.score || a.id - b.id);
      const signs = ranked.map((entry) => Math.sign(entry.score - score(query, candidates[answers[index]])));
      expect(bench.readWords(counts + 8 * index, 2)).toEqual(
        [1, 0].map((sign) => signs.filter((each) => each === sign).length),
      );
      for (const { top, at } of heaps) {
        const best = readHeap(machine, at, index, top);
        expect(best.map(({ id }) => id)).toEqual(ranked.slice(0, top).map(({ id }) => id));
        expectNear(
          best.map((entry) => entry.score),
          ranked.slice(0, top).map((entry) => Math.fround(entry.score)),
          0.1,
        );
      }
    });
  });
}

kernelTest(
  "with no tolerance, scores are taken as they are and no row is read",
  (bench) => {
    const scores = bench.floats([3, -1, 3, 7, 2, -Infinity, -Infinity, -Infinity]);
    const [counts, heap] = [bench.words([10, 20], { writable: true }), bench.space(4)];
    const nowhere = [Comparator.l1, 0xfff00000, 0xfff00000, 32];
    bench.kernels.countBetter(scores, 1, 5, 0, ...nowhere, bench.floats([3]), counts);
    expect(bench.readWords(counts, 2)).toEqual([11, 22]);
    clearHeaps(bench.machine, heap, 1, 2);
    bench.kernels.keepBest(scores, 1, 5, 0, ...nowhere, 100, 2, heap);
    expect(readHeap(bench.machine, heap, 0, 2)).toEqual([
      { id: 103, score: 7 },
      { id: 100, score: 3 },
    ]);
  },
  { dims: [1] },
);
