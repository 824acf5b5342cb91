import { expect, test } from "vitest";
import { OptionError, UnknownLabelError } from "../../src/core/errors.js";
import { createVectors, loadVectors } from "../../src/node/api/vectors.js";
import { temporaryFolder, vectorsOf } from "./fixtures.js";

const royals = (content = {}) =>
  vectorsOf(
    {
      man: [2, 0, 0],
      woman: [0, 3, 0],
      king: [3, 0, 4],
      queen: [0, 3, 4],
      ":Queen_Anne": [-1, 3, 3],
      ":AC/DC": [-1, -1, 0],
    },
    content,
  );
const labelsOf = (neighbors) => neighbors.map(({ label }) => label);

test("similarity is the cosine, or minus the L1 distance", async () => {
  expect(await royals().similarity("king", "queen")).toBeCloseTo(16 / 25, 6);
  expect(await royals().similarity("king", [1, 0, 0])).toBeCloseTo(3 / 5, 6);
  expect(await royals({ metric: "l1" }).similarity("king", "queen")).toBe(-6);
});

test("an analogy leaves out its own terms, and answers in the kind of its second", async () => {
  // b − a + c = (−0.4, 1, 0.8), whose length is √1.8.
  const [answer, ...rest] = await royals().analogy("man", "king", "woman");
  expect(answer).toEqual({ label: "queen", kind: "word", score: expect.closeTo(1.24 / Math.sqrt(1.8), 6) });
  expect(rest).toEqual([]);
  const any = await royals().analogy("man", "king", "woman", { kind: "any", top: 2 });
  expect(labelsOf(any)).toEqual([":Queen_Anne", "queen"]);
});

test("equal scores go in row order", async () => {
  const vectors = vectorsOf({ c: [1, 0], a: [2, 0], b: [4, 0], d: [1, 0] });
  expect(labelsOf(await vectors.neighbors("b"))).toEqual(["c", "a", "d"]);
});

test("the odd one out has the lowest mean score", async () => {
  expect(await royals().oddOneOut(["king", "man", "queen", "woman", ":AC/DC"])).toMatchObject({ label: ":AC/DC" });
  await expect(royals().oddOneOut(["king", "man"])).rejects.toThrow(/three labels/);
});

test("labels are found as people type them", async () => {
  const vectors = royals();
  for (const typed of [":Queen_Anne", "Queen Anne", ":Queen Anne", "http://dbpedia.org/resource/Queen%5FAnne"]) {
    expect([...(await vectors.vector(typed))]).toEqual([-1, 3, 3]);
  }
  expect([...(await vectors.vector("dbr:AC/DC"))]).toEqual([-1, -1, 0]);
  expect([...(await vectors.vector(" King "))]).toEqual([3, 0, 4]);
  expect(await vectors.has(":King")).toBe(false);
  await expect(vectors.neighbors("qeen")).rejects.toThrow(UnknownLabelError);
  await expect(vectors.neighbors("qeen")).rejects.toThrow(/Did you mean "queen"/);
});

test("bad queries and options are refused", async () => {
  await expect(royals().neighbors([1, 2])).rejects.toThrow(/vector of 3 finite numbers/);
  await expect(royals().neighbors(undefined)).rejects.toThrow(/must be a string/);
  await expect(royals().neighbors("man", { top: 0 })).rejects.toThrow(OptionError);
  await expect(royals().neighbors("man", { kind: "verb" })).rejects.toThrow(OptionError);
});

test("a text's vector is the mean of its words', in which common ones count for less", async () => {
  expect([...(await royals().embed("A MAN, a woman."))]).toEqual([0.5, 0.5, 0]);
  // The weights are 1 / (1 + 999) and 1 / (1 + 1).
  const [man, woman] = await royals({ counts: Uint32Array.of(999, 1, 0, 0, 500, 500) }).embed("man woman");
  expect(woman / man).toBeCloseTo(500, 2);
  await expect(royals().embed("🙂")).rejects.toThrow(/none of the text's words/);
});

test("vectors survive saving, with what was attached to them", async () => {
  const path = temporaryFolder()("v.safetensors");
  const vectors = royals({ metric: "l1", counts: Float64Array.of(6, 5, 4, 3, 2, 1), metadata: { window: 5 } });
  const priors = { shape: [1, 2], data: Float32Array.of(0.25, 0.75) };
  vectors.attachments.add({ "anchors.priors": priors });
  await vectors.save(path);
  await (await loadVectors(path)).save(path);

  const loaded = await loadVectors(path);
  for (const field of ["rows", "dim", "metric", "counts", "kinds", "metadata"]) {
    expect(loaded[field]).toEqual(vectors[field]);
  }
  expect(await loaded.attachments.all()).toEqual({ "anchors.priors": priors });
  expect(await loaded.neighbors("king")).toEqual(await vectors.neighbors("king"));
});

test("vectors can be made from numbers of one's own", async () => {
  const vectors = await createVectors(Object.entries({ " a ": [1, 2], b: Float64Array.of(3, 5) }), { metric: "l1" });
  expect(await vectors.neighbors("a")).toEqual([{ label: "b", score: -5, kind: "word" }]);
  await expect(createVectors(Object.entries({ a: [1, 2], b: [3] }))).rejects.toThrow(/"b" must be 2 finite numbers/);
  await expect(createVectors(Object.entries({ a: [1], "a ": [3] }))).rejects.toThrow(/"a" comes twice/);
  await expect(createVectors([])).rejects.toThrow(/no vectors/);
});
