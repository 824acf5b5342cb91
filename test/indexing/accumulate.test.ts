import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { InputError, OptionError } from "../../src/core/errors.js";
import { readGraph } from "../../src/node/api/graphs.js";
import { accumulate } from "../../src/node/api/text.js";
import { loadVectors } from "../../src/node/api/vectors.js";
import { cosine, dot, only, topicalCorpus } from "./fixtures.js";

const SMALL = { dim: 24, minCount: 1, threads: 1 };

async function bytesOf(vectors) {
  const chunks = [];
  await vectors.save(new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }));
  return Buffer.concat(chunks);
}

/** A label's index vector is the plain memory of a word that has only it as context. */
async function indexOf(word, options) {
  return (await accumulate({ text: `probe ${word}` }, { ...options, method: "plain" })).vector("probe");
}

const combine = (...terms) =>
  Array.from(terms[0][1], (_, k) =>
    expect.closeTo(
      terms.reduce((sum, [weight, row]) => sum + weight * row[k], 0),
      5,
    ),
  );

test.each(["sparse", "gaussian"])("a plain memory is the weighted sum of %s index vectors", async (index) => {
  const options = { ...SMALL, dim: 50, index, method: "plain", positionWeights: [1, 0.25], weights: { window: 2 } };
  const vectors = await accumulate({ text: "a b c d\nb a" }, options);
  const [b, c] = await Promise.all(["b", "c"].map((word) => indexOf(word, { ...options, weights: {} })));
  expect([...(await vectors.vector("a"))]).toEqual(combine([4, b], [0.5, c]));
  expect(dot(b, b)).toBeCloseTo(1, index === "sparse" ? 6 : 0);
});

test("plain memories of two shards add up to those of the whole", async () => {
  const pages = topicalCorpus();
  const run = (part) => accumulate(part, { ...SMALL, method: "plain", positionWeights: [1, 0.5] });
  const [whole, first, second] = await Promise.all([pages, pages.slice(0, 20), pages.slice(20)].map(run));
  for (const label of ["c1", "t2w3", ":T1E1"]) {
    expect([...(await whole.vector(label))]).toEqual(
      combine([1, await first.vector(label)], [1, await second.vector(label)]),
    );
  }
});

test("a class counts by its rarity, and is the sum of its members", async () => {
  const types = [
    ["a", "Band"],
    ["a", "Thing"],
    ["b", "Group"],
    ["b", "Thing"],
    ["c", "Group"],
    ["c", "Thing"],
  ];
  const vectors = await accumulate([], { ...SMALL, dim: 2048, method: "plain", types });
  const length = async (label) => Math.hypot(...(await vectors.vector(label)));
  expect(await length(":a")).toBeCloseTo(Math.log(4 / 2), 5);
  expect(await length(":b")).toBeCloseTo(Math.log(4 / 3), 5);
  expect(await length("class:Thing")).toBeCloseTo(Math.sqrt(3), 1);
});

test.each(["plain", "weighted", "reflective"])("%s puts a topic's words and entities together", async (method) => {
  const vectors = await accumulate(topicalCorpus(), { ...SMALL, dim: method === "reflective" ? 6 : 256, method });
  for (const topic of [0, 1, 2, 3]) {
    const nearest = await vectors.neighbors(`:T${topic}E0`, { kind: "word", top: 3 });
    expect(nearest.map(({ label }) => label.slice(0, 2))).toEqual(Array(3).fill(`t${topic}`));
  }
});

test.each(["article", "anchors", "links"])("the %s source alone tells topics apart", async (source) => {
  const vectors = await accumulate(topicalCorpus(), { ...SMALL, dim: 8, weights: only({ [source]: 1 }) });
  const [a, b, other] = await Promise.all([":T0E1", ":T0E2", ":T1E1"].map((label) => vectors.vector(label)));
  expect(cosine(a, b)).toBeGreaterThan(cosine(a, other) + 0.2);
  expect(vectors.metadata.sources).toEqual([source]);
});

test.each([1, 2, 5])("in %i passes, only sides tell words apart that differ in their order alone", async (passes) => {
  const text = ["x", "y", "z"].flatMap((word) => [`a ${word}`, `b ${word}`, `${word} c`]).join("\n");
  const [without, withSides] = await Promise.all(
    [0, 1].map(async (sides) => {
      const vectors = await accumulate({ text }, { ...SMALL, passes, weights: { sides } });
      expect(vectors.size).toBe(6);
      const [a, b, c] = await Promise.all(["a", "b", "c"].map((word) => vectors.vector(word)));
      expect(cosine(a, b)).toBeCloseTo(1, 3);
      return cosine(a, c);
    }),
  );
  expect(without).toBeCloseTo(1, 3);
  expect(withSides).toBeLessThan(0.7);
});

test("a graph alone gives entities, classes and properties, and no words", async () => {
  const graph = Array.from({ length: 30 }, (_, at) => [
    [`Person_${at}`, "bornIn", `City_${at % 5}`],
    [`Album_${at}`, "by", `Band_${at % 6}`],
  ]).flat();
  const vectors = await accumulate([], { dim: 8, threads: 1, graph, types: [["Band_0", "Band"]] });
  expect([...vectors.labels].filter((label) => label[0] !== ":").sort()).toEqual([
    "class:Band",
    "property:bornIn",
    "property:by",
  ]);
  expect((await vectors.neighbors(":Person_0", { top: 1 }))[0].label).toMatch(/^:Person/);
  expect(vectors.metadata).toMatchObject({ input: { facts: 60, types: 1, tokens: 0 }, settings: { dim: 8 } });
});

const DBO = "http://dbpedia.org/ontology/";
const RDF_TYPES = new File([`<http://dbpedia.org/resource/U2> a <${DBO}Band>; <${DBO}genre> <urn:rock>.`], "types.ttl");
const RDF_TREE = new File([`<${DBO}Band> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <${DBO}Group>.`], "tree.nt");

test.each([
  ["RDF and RDF", RDF_TYPES, RDF_TREE, "dbo"],
  ["RDF and bare names", RDF_TYPES, [["Band", "Group"]], "dbo"],
  ["bare names and RDF", [["U2", "Band"]], RDF_TREE, "class"],
])("types and a class tree meet, as %s", async (_, types, classes, prefix) => {
  const vectors = await accumulate([], { ...SMALL, method: "weighted", types, classes });
  expect([...vectors.labels].sort()).toEqual([":U2", `${prefix}:Band`, `${prefix}:Group`]);
});

test("an RDF file without types is refused as types", async () => {
  await expect(accumulate([], { types: RDF_TREE })).rejects.toThrow("tree.nt: it has no rdf:type");
});

test("the bytes are the same for any threads and either build", async () => {
  const pages = topicalCorpus({ documents: 420, lines: 100, words: 5000 });
  const hash = async (options) => {
    const vectors = await accumulate(pages, { dim: 12, window: 2, passes: 2, minCount: 1, ...options });
    return createHash("sha256")
      .update(await bytesOf(vectors))
      .digest("hex");
  };
  const first = await hash({ threads: 1 });
  expect(await hash({ threads: 3 })).toBe(first);
  expect(await hash({ threads: 2, kernels: "scalar" })).toBe(first);
}, 60_000);

test("another seed gives other vectors", async () => {
  const [first, second] = await Promise.all([0, 1].map((seed) => indexOf("a", { ...SMALL, seed })));
  expect(first).not.toEqual(second);
});

test("a small budget spills, and keeps every label in partitions", async () => {
  let report;
  const pages = topicalCorpus({ documents: 200, lines: 100, words: 2000 });
  const options = {
    dim: 500,
    method: "weighted",
    window: 2,
    memory: 16,
    threads: 1,
    onReport: (given) => (report = given),
  };
  const vectors = await accumulate(pages, options);
  expect(report.spilledBytes).toBeGreaterThan(0);
  expect(report.partitions).toBeGreaterThan(1);
  const words = pages.flatMap(({ text }) => text.trim().split(/\s/));
  const counts = words.reduce((all, word) => all.set(word, 1 + (all.get(word) ?? 0)), new Map());
  expect([...counts].filter(([word, count]) => count >= 5 && vectors.labels.find(word) < 0)).toEqual([]);
  expect((await vectors.neighbors(":T1E1", { top: 1 }))[0].label).toMatch(/^:?t1/i);
}, 60_000);

test("stored vectors come back with their settings, commonest first", async () => {
  const vectors = await accumulate({ text: "b a a c a b" }, { ...SMALL, window: 2 });
  const loaded = await loadVectors(await bytesOf(vectors));
  expect([[...loaded.labels], [...loaded.counts]]).toEqual([
    ["a", "b", "c"],
    [3, 2, 1],
  ]);
  expect(loaded.metadata).toMatchObject({
    settings: { method: "reflective", window: 2 },
    sources: ["window", "sides"],
  });
  expect(loaded.rows.every(Number.isFinite)).toBe(true);
});

test("each pass reports progress, and an abort stops the work", async () => {
  const controller = new AbortController();
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage).has("pass 2 of 3") && controller.abort(new Error("enough"));
  const options = { ...SMALL, passes: 3, signal: controller.signal, onProgress };
  await expect(accumulate(topicalCorpus(), options)).rejects.toThrow("enough");
  expect([...stages].filter((stage) => stage.startsWith("pass"))).toEqual(["pass 1 of 3", "pass 2 of 3"]);
});

test.each([
  ["", {}, /no words, links or facts/],
  ["a b c", {}, /lower --min-count from 5/],
  ["a\nb", { minCount: 1 }, /No label has a context/],
  ["a b", { minCount: 1, weights: { window: 0 } }, /turn more sources on/],
])("%j with %j has nothing to learn, and says why", async (text, options, message) => {
  const error = await accumulate({ text }, options).catch((error) => error);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
});

test.each([
  { dim: 0 },
  { method: "fancy" },
  { weights: { word: 1 } },
  { weights: { links: -1 } },
  { window: 3, positionWeights: [1] },
  { positionWeights: [1, 0] },
  { method: "plain", passes: 2 },
  { method: "weighted", weights: { sides: 1 } },
  { threads: 0 },
  { partitions: 0 },
  { resume: true },
  { cluster: "127.0.0.1:1", output: "-" },
])("%j is refused before any input is read", async (options) => {
  await expect(accumulate("no such file", options)).rejects.toThrow(OptionError);
});

test("a graph's display names are shown, and find their entities", async () => {
  const facts = [
    ["/m/1", "in", "/m/3"],
    ["/m/2", "in", "/m/3"],
  ];
  const graph = await readGraph(facts, { names: Buffer.from("/m/1\tNew York\n/m/2\tBoston\n") });
  const vectors = await loadVectors(await bytesOf(await accumulate([], { ...SMALL, graph })));
  expect(await vectors.neighbors("new york", { kind: "entity" })).toContainEqual(
    expect.objectContaining({ label: ":/m/2", name: "Boston" }),
  );
});
