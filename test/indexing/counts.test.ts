import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Job } from "../../src/indexing/job.js";
import { HIDDEN } from "../../src/indexing/lexicon.js";
import { linkRelatedness } from "../../src/indexing/relatedness.js";
import { resolveSettings } from "../../src/indexing/settings.js";
import { Spool } from "../../src/indexing/spool.js";
import { TileCutter } from "../../src/indexing/tiles.js";
import { readGraph } from "../../src/node/api/graphs.js";
import { platform } from "../../src/node/platform.js";
import { ScratchFile } from "../../src/node/scratch.js";
import { count, entriesOf, topicalCorpus } from "./fixtures.js";

const pairs = (rows) => (visit) => rows.forEach(([first, second]) => visit(first, second));

test("a link yields its entity and then its anchor's words, and feeds every text source", async () => {
  const pages = [{ title: "Tree", text: "Tall palms\ntree", links: [[5, 10, "Arecaceae"]] }];
  const { window, article, links, anchors, names } = await count({ pages }, { window: 2, positionWeights: [1, 0.5] });
  expect(window).toEqual({
    "tall :Arecaceae": 1,
    "tall palms": 0.5,
    ":Arecaceae tall": 1,
    ":Arecaceae palms": 1,
    "palms tall": 0.5,
    "palms :Arecaceae": 1,
  });
  expect(article).toEqual({ ":Tree tall": 1, ":Tree palms": 1, ":Tree tree": 1 });
  expect(links).toEqual({ ":Tree :Arecaceae": 1, ":Arecaceae :Tree": 1 });
  expect(anchors).toEqual({ ":Arecaceae palms": 1 });
  expect(names).toEqual({ ":Tree tree": 1 });
});

test("sides keep left from right, look past a link, and stop at a rare word and a line's end", async () => {
  const pages = [
    {
      text: "a b c a b rare c\na",
      links: [
        [2, 3, "B"],
        [8, 9, "B"],
      ],
    },
  ];
  const { sides } = await count({ pages }, { minCount: 2 });
  const outward = [
    ["b", "a_", 2],
    [":B", "a_", 2],
    ["a", "_b", 2],
    ["c", "b_", 1],
    ["b", "_c", 1],
    [":B", "_c", 1],
    ["a", "c_", 1],
    ["c", "_a", 1],
  ];
  const both = outward.flatMap(([label, side, times]) => [
    [`${label} ${side}`, times],
    [`${side} ${label}`, times],
  ]);
  expect(sides).toEqual(Object.fromEntries(both));
});

test("windows match a direct count, in one segment or many", async () => {
  const line = fc.array(fc.constantFrom("a", "b", "c", "d", "abcdefghij", "abcdefghijk", "é"), { maxLength: 8 });
  const lines = fc.array(line, { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom(24, 2 ** 20), async (lines, segmentTokens) => {
      const positionWeights = [1, 0.5, 0.25];
      const expected = {};
      for (const words of [["a", "b"], ...lines]) {
        for (const [i, j] of words.flatMap((_, i) => words.map((_, j) => [i, j]))) {
          const weight = positionWeights[Math.abs(i - j) - 1];
          if (weight) expected[`${words[i]} ${words[j]}`] = (expected[`${words[i]} ${words[j]}`] ?? 0) + weight;
        }
      }
      const text = ["A b", ...lines.map((words) => words.join(" "))].join("\n");
      const { window } = await count({ pages: [{ text }] }, { positionWeights }, { segmentTokens, pieceEntries: 8 });
      expect(window).toEqual(expected);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("small buffers, merged in more than one round, give the same counts", async () => {
  const pages = topicalCorpus();
  const options = { positionWeights: [1, 0.5] };
  const whole = await count({ pages }, options);
  const cut = await count({ pages }, options, { segmentTokens: 50, bufferedPairs: 7, pieceEntries: 16 });
  for (const source of ["window", "sides", "article", "links", "anchors"]) expect(cut[source]).toEqual(whole[source]);
});

test("a spool gives back what it spilled", () => {
  using scratch = new ScratchFile();
  const spool = new Spool(8, scratch);
  const blocks = [[1, 2], [3], [4, 5, 6]].map((words) => spool.put(Int32Array.from(words)));
  expect(spool.spilledBytes).toBe(16);
  expect(blocks.toReversed().map((block) => Array.from(spool.words(block)))).toEqual([[4, 5, 6], [3], [1, 2]]);
});

test("a spool uses freed disk space again, and spoils no block that is kept", () => {
  const step = fc.oneof(fc.record({ words: fc.nat(6) }), fc.record({ freed: fc.nat() }));
  fc.assert(
    fc.property(fc.array(step, { size: "medium" }), (steps) => {
      using scratch = new ScratchFile();
      const spool = new Spool(0, scratch);
      const kept = [];
      for (const [at, { words, freed }] of steps.entries()) {
        if (freed === undefined) {
          const data = new Int32Array(words).fill(at);
          kept.push({ data, block: spool.put(data) });
        } else for (const { block } of kept.splice(freed % kept.length, 1)) spool.free(block);
      }
      for (const { data, block } of kept) expect(spool.words(block)).toEqual(data);

      const { spilledBytes } = spool;
      for (const { block } of kept) spool.free(block);
      spool.put(new Uint8Array(spilledBytes));
      expect(spool.spilledBytes).toBe(spilledBytes);
    }),
    { seed: 1 },
  );
});

test("pruning while reading keeps the common labels and their counts", async () => {
  const pages = Array.from({ length: 200 }, (_, at) => ({ text: `rare${at} x${at}\nsun moon` }));
  const { window, corpus } = await count({ pages }, { minCount: 5, window: 1 }, { lexiconLabels: 16 });
  expect(corpus.tally.prunings).toBeGreaterThan(10);
  expect(window).toEqual({ "sun moon": 200, "moon sun": 200 });
});

test("pruning forgets no article, however many there are", async () => {
  const pages = Array.from({ length: 200 }, (_, at) => ({ title: `T${at}`, text: `rare${at} sun` }));
  const { corpus } = await count({ pages }, { minCount: 5 }, { lexiconLabels: 16 });
  expect(corpus.tally.prunings).toBeGreaterThan(10);
  expect(corpus.tally.prunings).toBeLessThan(100);
  expect(corpus.vocabulary.kinds.filter((kind) => kind !== HIDDEN)).toHaveLength(201);
});

test("tiles hold each pair once, weighed as in float64", async () => {
  const budget = { bandLabels: 8, pieceEntries: 100 };
  const { job, corpus, counts, window } = await count({ pages: topicalCorpus({ documents: 4 }) }, {}, budget);
  const { labels } = corpus.vocabulary;
  const [rowScales, columnScales] = [1, 2].map((least) => Float32Array.from(labels, (_, id) => least + id / 7));
  const cutter = new TileCutter(job, { roots: true, rowScales, columnScales });
  for (const piece of counts.window) cutter.add(piece);
  const found = cutter.tiles.flatMap(({ rowBand, columnBand, piece }) =>
    Object.entries(entriesOf(job, { at: String }, [piece])).map(([ids, weight]) => {
      const [row, column] = ids.split(" ").map((id, at) => 8 * (at ? columnBand : rowBand) + Number(id));
      return [`${labels.at(row)} ${labels.at(column)}`, (weight / rowScales[row] / columnScales[column]) ** 2];
    }),
  );
  expect(found.map(([pair]) => pair).sort()).toEqual(Object.keys(window).sort());
  expect(Math.max(...found.map(([pair, count]) => Math.abs(count / window[pair] - 1)))).toBeLessThan(1e-6);
});

test("redirects are followed wherever they come, through chains, and loops end", async () => {
  const redirect = (title, redirect) => ({ title, redirect });
  const links = ["Old", "New", "Loop"].map((title, at) => [at, at + 1, title]);
  const pages = [
    redirect("Middle", "New"),
    { title: "Page", text: "...", links },
    redirect("Old", "Middle"),
    redirect("Loop", "Back"),
    redirect("Back", "Loop"),
    redirect("Unused", "Other"),
  ];
  const { links: found, corpus } = await count({ pages });
  expect(found).toEqual({ ":Page :New": 2, ":New :Page": 2, ":Page :Back": 1, ":Back :Page": 1 });
  expect(Array.from(corpus.vocabulary.labels)).toEqual([":New", ":Page", ":Back"]);
});

test("a graph gives values, directed properties, and classes with their ancestors", async () => {
  const [dbr, dbo] = ["http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"];
  const graph = await readGraph([
    [`${dbr}Caf%C3%A9`, `${dbo}genre`, `${dbr}AC/DC`],
    [`${dbr}AC/DC`, "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", `${dbo}Band`],
    [`${dbo}Band`, "http://www.w3.org/2000/01/rdf-schema#subClassOf", `${dbo}Group`],
  ]);
  const material = { graph, types: pairs([["Café", "Place"]]), classes: pairs([["dbo:Group", "dbo:Band"]]) };
  const { values, properties, classes } = await count(material);
  const forwards = (entries) => Object.keys(entries).filter((key) => key.startsWith(":"));
  expect(values).toEqual({ ":Café :AC/DC": 1, ":AC/DC :Café": 1 });
  expect(forwards(properties).sort()).toEqual([":AC/DC ^dbo:genre", ":Café dbo:genre"]);
  expect(forwards(classes).sort()).toEqual([":AC/DC dbo:Band", ":AC/DC dbo:Group", ":Café class:Place"]);
  expect(classes["dbo:Group :AC/DC"]).toBe(1);
});

test("a graph's entity is the corpus's, through case and redirects", async () => {
  const pages = [
    { title: "IPhone", text: "a b" },
    { title: "Apple Computer", redirect: "Apple" },
  ];
  const { values } = await count({ pages, graph: await readGraph([["iPhone", "maker", "dbr:Apple_Computer"]]) });
  expect(values).toEqual({ ":IPhone :Apple": 1, ":Apple :IPhone": 1 });
});

const relate = (labels, links) =>
  linkRelatedness(new Job(platform, resolveSettings({})), labels, async (visit) => pairs(links)(visit), Math.log);

test("relatedness is Milne and Witten's, as the mean of both directions", async () => {
  // 0 has links from 2, 3, 4 and 5; 1 has them from 4 and 5; neither links to anything; 8 entities in all.
  const relatedness = await relate(8, [
    [2, 0],
    [3, 0],
    [4, 0],
    [4, 0],
    [5, 0],
    [4, 1],
    [5, 1],
    [6, 7],
  ]);
  expect(relatedness(0, 1)).toBeCloseTo((1 - Math.log(4 / 2) / Math.log(8 / 2)) / 2, 12);
  expect(relatedness(4, 5)).toBe(0.5);
  expect(relatedness(0, 7)).toBe(0);
});

test("sampled lists of links give nearly the exact relatedness", async () => {
  const links = Array.from({ length: 20_000 }, (_, at) => [at + 3, at < 3000 ? 0 : 2]);
  for (let at = 1500; at < 3500; at++) links.push([at + 3, 1]);
  const exact = (1 - Math.log(3000 / 1500) / Math.log(20_003 / 2000)) / 2;
  expect(Math.abs((await relate(20_003, links))(0, 1) - exact)).toBeLessThan(0.03);
});

test("with relatedness, a fact counts 1 + that", async () => {
  const graph = await readGraph([
    ["a", "r", "b"],
    ["a", "r", "c"],
    ["b", "r", "c"],
    ["d", "r", "e"],
  ]);
  const { values } = await count({ graph }, { relatedness: true });
  expect(values[":a :b"]).toBeCloseTo(1 + (1 - Math.log(2) / Math.log(5)) / 2, 6);
  expect(values[":d :e"]).toBe(1);
});
