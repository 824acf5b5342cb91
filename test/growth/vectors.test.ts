import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { NO_ARTICLE, readDictionary } from "../../src/linking/dictionary.js";
import {
  accumulate,
  createVectors,
  loadVectors,
  mergeVectors,
  readGraph,
  updateVectors,
} from "../../src/node/index.js";
import { cosine, topicalCorpus } from "../indexing/fixtures.js";
import { bytesOf, file, temporary } from "./fixtures.js";

const corpus = topicalCorpus();
const halves = [corpus.slice(0, 24), corpus.slice(24)];
const facts = [
  [
    ["T0E0", "near", "T0E1"],
    ["T1E0", "near", "T1E1"],
    ["T1E0", "rules", "Far"],
    ["T0E0", "rdf:type", "Town"],
    ["Far", "rdf:type", "Land"],
  ],
  [
    ["T2E0", "near", "T0E0"],
    ["Other", "rules", "Far"],
    ["T2E0", "rdf:type", "Town"],
    ["T3E0", "rdf:type", "Sea"],
  ],
];
const SMALL = { dim: 24, minCount: 1, threads: 1 };
const PLAIN = { ...SMALL, method: "plain" };

async function expectAlike(made, whole) {
  // An old label that proved to be a redirect has no count.
  expect([...made.labels].filter((_, id) => made.counts[id] > 0).sort()).toEqual([...whole.labels].sort());
  for (const label of whole.labels) {
    const [ours, theirs] = [await made.vector(label), await whole.vector(label)];
    expect(Math.max(...ours.map((value, at) => Math.abs(value - theirs[at]))), label).toBeLessThan(
      1e-4 * Math.hypot(...theirs),
    );
    expect(made.counts[made.labels.find(label)], label).toBe(whole.counts[whole.labels.find(label)]);
  }
}

test("plain vectors that grew, or were merged, are those of one run over everything", async () => {
  const whole = await accumulate(corpus, { ...PLAIN, graph: facts.flat() });
  const shards = await Promise.all(halves.map((half, at) => accumulate(half, { ...PLAIN, graph: facts[at] })));
  const stored = await bytesOf(shards[0]);
  const old = await loadVectors(stored);
  await expectAlike(await mergeVectors(shards), whole);
  await expectAlike(await updateVectors(old, halves[1], { graph: facts[1] }), whole);
  const stepwise = await updateVectors(await updateVectors(old, [], { graph: facts[1].slice(0, 3) }), corpus, {
    graph: facts.flat(),
  });
  await expectAlike(stepwise, whole);
  expect([...stepwise.labels].slice(0, old.size)).toEqual([...old.labels]);
  expect(await bytesOf(old)).toEqual(stored);
});

test.each(["\n", "\r\n"])("a text file that grows by lines adds only those, with %j between them", async (end) => {
  const lines = ["the cat sat down", "the dog 😀 sat up", "a cat and a dog", "down the road", "up the hill"];
  const upTo = (count, last = end) => file("notes.txt", lines.slice(0, count).join(end) + last);
  let vectors = await accumulate(upTo(2, ""), PLAIN);
  for (const count of [2, 3, 5]) vectors = await updateVectors(vectors, upTo(count));
  await expectAlike(vectors, await accumulate(upTo(5), PLAIN));
});

const randomText = fc.array(fc.nat(40), { minLength: 2, maxLength: 30 }).map((ids) => ids.map((id) => `w${id}`));
const randomDocument = fc.tuple(fc.nat(9), randomText, fc.nat(12)).map(([title, words, target]) => ({
  title: `E${title}`,
  text: words.join(" "),
  links: [[0, words[0].length, `E${target}`]],
}));
const randomDocuments = fc.uniqueArray(randomDocument, { minLength: 3, maxLength: 9, selector: ({ text }) => text });

test("the minimum count applies to all the parts together", async () => {
  const check = async (documents, minCount, index) => {
    const settings = { ...PLAIN, minCount, index, weights: { window: 2, links: 0.5 } };
    const opening = { text: "the cat and the dog ".repeat(minCount) };
    const parts = [0, 1, 2].map((part) => documents.filter((_, at) => at % 3 === part));
    const whole = await accumulate([opening, ...documents], settings);
    let grown = await accumulate([opening, ...parts[0]], settings);
    for (const part of parts.slice(1)) grown = await updateVectors(await loadVectors(await bytesOf(grown)), part);
    await expectAlike(grown, whole);

    const shards = parts.map((part, at) => [{ text: opening.text + "the ".repeat(at) }, ...part]);
    const merged = await mergeVectors(await Promise.all(shards.map((shard) => accumulate(shard, settings))));
    await expectAlike(merged, await accumulate(shards.flat(), settings));
  };
  const cases = [randomDocuments, fc.integer({ min: 2, max: 5 }), fc.constantFrom("sparse", "gaussian")];
  await fc.assert(fc.asyncProperty(...cases, check), { seed: 1, numRuns: 6 });
});

test("words that come one update at a time get their vectors once they are common enough", async () => {
  const settings = { ...PLAIN, minCount: 3 };
  const documents = ["a b a b a b", "new york", "york new", "new new york"].map((text) => ({ text }));
  let vectors = await accumulate(documents[0], settings);
  const sizes = [];
  for (const document of documents.slice(1)) sizes.push((vectors = await updateVectors(vectors, document)).size);
  expect(sizes).toEqual([2, 2, 4]);
  await expectAlike(vectors, await accumulate(documents, settings));
});

test("new links follow the redirects that old ones went through", async () => {
  const linking = (title, text) => ({ title, text, links: [[0, 3, "USA"]] });
  const old = [{ title: "USA", redirect: "United States" }, linking("Ohio", "usa has ohio")];
  const fresh = linking("Utah", "usa has utah");
  const grown = await updateVectors(await accumulate(old, PLAIN), fresh);
  expect([await grown.has(":USA"), await grown.has(":United_States")]).toEqual([false, true]);
  await expectAlike(grown, await accumulate([...old, fresh], PLAIN));
});

const randomRedirects = fc.uniqueArray(fc.tuple(fc.nat(12), fc.nat(12), fc.nat(2)), {
  minLength: 3,
  selector: ([title]) => title,
});

test("a redirect applies to every part, whichever has it", async () => {
  const check = async (documents, redirects, minCount) => {
    const settings = { ...PLAIN, minCount };
    const parts = [0, 1, 2].map((part) => [
      { text: `the cat and the dog ${part} `.repeat(minCount) },
      ...documents.filter((_, at) => at % 3 === part),
      // Each leads to a higher number, so there is no loop.
      ...redirects.flatMap(([from, step, where]) =>
        where === part ? { title: `E${from}`, redirect: `E${from + 1 + (step % 4)}` } : [],
      ),
    ]);
    const graphs = [0, 1, 2].map((part) => [
      [`E${part}`, "near", `E${2 * part + 4}`],
      [`E${part + 5}`, "rdf:type", `Kind${part % 2}`],
    ]);
    const whole = await accumulate(parts.flat(), { ...settings, graph: graphs.flat() });
    const shards = await Promise.all(parts.map((part, at) => accumulate(part, { ...settings, graph: graphs[at] })));
    await expectAlike(await mergeVectors(shards), whole);
    let [grown] = shards;
    for (const at of [1, 2]) {
      grown = await updateVectors(await loadVectors(await bytesOf(grown)), parts[at], { graph: graphs[at] });
    }
    await expectAlike(grown, whole);
  };
  const cases = [randomDocuments, randomRedirects, fc.constantFrom(1, 2, 5)];
  await fc.assert(fc.asyncProperty(...cases, check), { seed: 1, numRuns: 6 });
});

test("an old title that proves to be a redirect keeps its id, with its target's vector", async () => {
  const old = await accumulate({ title: "Ohio", text: "usa has ohio", links: [[0, 3, "USA"]] }, PLAIN);
  const grown = await updateVectors(old, [{ title: "USA", redirect: "United States" }, { text: "ohio has corn" }]);
  expect(grown.labels.find(":USA")).toBe(old.labels.find(":USA"));
  expect(await grown.vector(":USA")).toEqual(await grown.vector(":United_States"));
});

test.each([
  [{ title: "USA", redirect: "United States" }, undefined],
  [[], [["USA", "dbo:wikiPageRedirects", "United_States"]]],
])("a redirect that comes alone is applied, once: %j", async (page, graph) => {
  const ohio = { title: "Ohio", text: "usa has ohio", links: [[0, 3, "USA"]] };
  const grown = await updateVectors(await accumulate(ohio, PLAIN), page, { graph });
  await expectAlike(grown, await accumulate([ohio, page].flat(), { ...PLAIN, graph }));
  expect(await updateVectors(grown, page, { graph })).toBe(grown);
});

test("a new fact's iPhone is the old text's IPhone, as in one run", async () => {
  const [article, graph] = [{ title: "iPhone", text: "a phone by apple" }, [["iPhone", "made_by", "Apple"]]];
  const grown = await updateVectors(await accumulate(article, PLAIN), [], { graph });
  await expectAlike(grown, await accumulate(article, { ...PLAIN, graph }));
});

test("new types need the class tree that the old ones had", async () => {
  const classes = [["Town", "Place"]];
  const types = ["Paris", "Rome"].map((town) => [town, "Town"]);
  const old = await accumulate([], { ...PLAIN, graph: facts[0], types: types.slice(0, 1), classes });
  await expect(updateVectors(old, [], { types })).rejects.toThrow("--classes");
  const whole = await accumulate([], { ...PLAIN, graph: facts[0], types, classes });
  await expectAlike(await updateVectors(old, [], { types, classes }), whole);
});

test("the command tells facts from text, whatever their files are named", async () => {
  const path = temporary("vectors.safetensors");
  await (await accumulate(halves[0], PLAIN)).save(path);
  const additions = [
    dirname(file("train.txt", "a\tnear\tb\n")),
    file("facts.txt", "b\tnear\tc\r\n"),
    file("extracted.jsonl", '{"head":"c","relation":"near","tail":"d","sentence":"C is near D."}\n'),
    dirname(file("train.txt", "some prose\twith a tab\n")),
    file("articles.jsonl", '{"relation":"none","text":"more prose"}\n'),
  ];
  const { stdout } = spawnSync(process.execPath, ["dist/cli.js", "update", path, ...additions, "-o", path, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ facts: 3, documents: 2 });
});

test.each(["plain", "weighted"])("%s: skipped lines are reported even where nothing is new", async (method) => {
  const old = await accumulate(halves[0], { ...SMALL, method });
  let report;
  await updateVectors(old, file("cut.jsonl", '{"text": "cut\n'), { skipBadLines: true, onReport: (r) => (report = r) });
  expect(report).toMatchObject({ changed: false, skippedLines: 1 });
});

test("new entities keep their display names", async () => {
  const graph = await readGraph([["Q1", "near", "Q2"]], { names: Buffer.from("Q1\tUniverse\n") });
  const grown = await updateVectors(await accumulate(halves[0], SMALL), [], { graph });
  expect(grown.labels.nameOf(grown.labels.find(":Q1"))).toBe("Universe");
});

/** Each sense of each phrase, with its counts and its examples. */
async function sensesOf(vectors) {
  const dictionary = await readDictionary(vectors);
  const { phrases, entities, senseStarts, exampleStarts, targets, counts, linked } = dictionary;
  const textOf = (id) =>
    id < 0 ? "" : `${textOf(phrases.steps.first(id) - 1)} ${phrases.words.at(phrases.steps.second(id))}`;
  return Array.from(targets, (target, sense) => {
    const phrase = senseStarts.findLastIndex((start) => start <= sense);
    const [articles, neighbors] = ["articles", "neighbors"].map((name) => [
      ...dictionary[name].subarray(exampleStarts[sense], exampleStarts[sense + 1]),
    ]);
    const titles = articles.map((id) => id !== NO_ARTICLE && entities.at(id));
    return [textOf(phrase), linked[phrase], entities.at(target), counts[sense], titles, neighbors].join("|");
  }).sort();
}

test("the anchor dictionary that grew is that of one run", async () => {
  const extra = { title: "Atlas", text: "the big apple", links: [[4, 13, "New York"]] };
  const grown = await updateVectors(await accumulate(halves[0], SMALL), [...halves[1], extra]);
  const senses = await sensesOf(grown);
  expect(senses).toEqual(await sensesOf(await accumulate([...corpus, extra], SMALL)));
  expect(senses).toContainEqual(expect.stringContaining(" big apple|1|:New_York|1|:Atlas"));
});

/** The second half, with one word of topic 2 under a name that the first half lacks. */
const renamed = halves[1].map((document) => ({ ...document, text: document.text.replaceAll("t2w7", "newt") }));

test.each(["weighted", "reflective"])(
  "%s: a new word lands among its topic, by update and by merge",
  async (method) => {
    const settings = { ...SMALL, method, dim: method === "weighted" ? 96 : 8 };
    const old = await accumulate(halves[0], settings);
    for (const grown of [
      await updateVectors(old, renamed),
      await mergeVectors([old, await accumulate(renamed, settings)]),
    ]) {
      const near = await grown.neighbors("newt", { top: 3, kind: "word" });
      expect(near.map(({ label }) => label.slice(0, 2))).toEqual(["t2", "t2", "t2"]);
      expect(cosine(await grown.vector("t1w3"), await old.vector("t1w3"))).toBeGreaterThan(0.8);
    }
    const frozen = await updateVectors(old, renamed, { freeze: true });
    expect(frozen.rows.subarray(0, old.rows.length)).toEqual(old.rows);
    expect(await frozen.has("newt")).toBe(true);
  },
);

test("vectors with sides grow by the labels of one run, and merge only with others that have them", async () => {
  const settings = { ...SMALL, dim: 8 };
  const [whole, ...shards] = await Promise.all([corpus, ...halves].map((part) => accumulate(part, settings)));
  for (const grown of [await updateVectors(shards[0], halves[1]), await mergeVectors(shards)]) {
    expect(grown.metadata.sources).toContain("sides");
    expect(new Set(grown.labels)).toEqual(new Set(whole.labels));
  }
  const without = await accumulate(halves[1], { ...settings, weights: { sides: 0 } });
  await expect(mergeVectors([shards[0], without])).rejects.toThrow(/has .*sides=0.*first has .*sides=1/);
});

test.each([{ dim: 8 }, { method: "weighted" }])("one short document is enough for its entity: %o", async (settings) => {
  const old = await accumulate(corpus, { ...settings, threads: 1 });
  const grown = await updateVectors(old, { title: "Newcomer", text: "t3w1 t3w2 c1 t3w5 unheard" });
  expect((await grown.neighbors(":Newcomer", { top: 1 }))[0].label).toMatch(/^(t3|:T3)/);
  expect(grown.size).toBe(old.size + 1);
});

test("nothing new gives the same vectors back, and says so", async () => {
  const old = await accumulate(halves[0], { ...PLAIN, graph: facts[0] });
  const told = [];
  expect(await updateVectors(old, halves[0], { graph: facts[0], onReport: (report) => told.push(report) })).toBe(old);
  expect(await mergeVectors([old, old], { onNotice: (notice) => told.push(notice) })).toBe(old);
  expect(told).toMatchObject([{ changed: false, newLabels: 0, repeats: 29 }, expect.stringContaining("nothing new")]);
  await expect(updateVectors(old, "no-such-file.txt")).rejects.toThrow("no such file");
});

test.each([
  [{ seed: 7 }, "seed 7, and the first has seed 0"],
  [{ dim: 16 }, "dim 16, and the first has dim 24"],
  [{ method: "weighted" }, "method weighted, and the first has method plain"],
])("a shard with %o is refused", async (other, message) => {
  const shards = [await accumulate(halves[0], PLAIN), await accumulate(halves[1], { ...PLAIN, ...other })];
  await expect(mergeVectors(shards)).rejects.toThrow(message);
});

test("shards may share their class tree, but not their text", async () => {
  const graph = [["Town", "rdfs:subClassOf", "Place"]];
  const [first, second, overlapping] = await Promise.all(
    [...halves, corpus.slice(20)].map((part) => accumulate(part, { ...PLAIN, graph })),
  );
  await expectAlike(await mergeVectors([first, second]), await accumulate(corpus, { ...PLAIN, graph }));
  await expect(mergeVectors([first, overlapping])).rejects.toThrow(/4 of its \d+ documents.*would count twice/);
});

test("one shared document or fact among hundreds is enough to refuse a shard, and an update takes the rest", async () => {
  const documents = Array.from({ length: 600 }, (_, at) => ({ text: `w${at % 7} w${at % 11} w${at % 13}` }));
  const first = await accumulate(documents.slice(0, 300), { ...PLAIN, graph: facts[0] });
  for (const [from, graph] of [[299], [300, facts[0].slice(0, 1)]]) {
    const second = await accumulate(documents.slice(from), { ...PLAIN, graph });
    await expect(mergeVectors([first, second])).rejects.toThrow("has 1 of its 301 documents");
  }
  const whole = await accumulate(documents, { ...PLAIN, graph: facts[0] });
  await expectAlike(await updateVectors(first, documents.slice(299)), whole);
});

test("vectors from elsewhere cannot grow", async () => {
  await expect(updateVectors(await createVectors([["a", [1, 0]]]), corpus)).rejects.toThrow("no counts or settings");
});
