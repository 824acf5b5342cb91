import { beforeAll, expect, test } from "vitest";
import { accumulate, assess, createLinker, createVectors, fitLinker } from "../../src/node/index.js";
import { article, jsonLines, wiki } from "./fixtures.js";

let vectors;
beforeAll(async () => {
  vectors = await accumulate([...wiki(), { title: "Ilium", redirect: "Troy" }, article("X", "[[Ilium|Troy]]")], {
    dim: 16,
    minCount: 1,
    threads: 1,
  });
});

const PREFIXES = `@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix its: <http://www.w3.org/2005/11/its/rdf#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dbr: <http://dbpedia.org/resource/> . @prefix : <http://example.org/> .\n`;
const mention = (start, end, anchor, entity) =>
  `:m${start} nif:referenceContext :text; nif:beginIndex ${start}; nif:endIndex ${end}; nif:anchorOf "${anchor}"; its:taIdentRef ${entity} .\n`;
const nif = (text, ...rest) => Buffer.from(`${PREFIXES}:text nif:isString "${text}" .\n${rest.join("")}`);

test("scores held-out articles as worked out on paper", async () => {
  const text =
    "[[Paris (mythology)|Paris]], lover of [[Helen of Troy|Helen]] in [[Ilium|Troy]], met [[Priam]] and [[Achilles|him]]. Hector, Hector and Helen.";
  const result = await assess(vectors, "linking", jsonLines([article("New", text)]));
  // Priam is unknown, and Achilles is no candidate of "him". Hector is one fault, and the second Helen is none.
  expect(result).toMatchObject({
    questions: 5,
    coverage: 0.8,
    candidates: 0.6,
    baseline: 0.4,
    score: 0.6,
    errorsRemoved: 1,
    precision: 0.75,
    recall: 0.6,
  });
  expect(result.f1).toBeCloseTo(2 / 3);
});

test("leaves out the articles that the vectors were made from", async () => {
  const [seen] = wiki();
  const [fresh] = wiki({ seed: 2 });
  await expect(assess(vectors, "linking", jsonLines([seen]))).rejects.toThrow("were made from these articles");
  const { questions, notes } = await assess(vectors, "linking", jsonLines([seen, fresh]));
  expect(questions).toBe(fresh.links.length);
  expect(notes).toEqual(["Articles left out because the vectors were made from them: 1."]);
});

test("knows the documents that it has seen although they have no titles", async () => {
  const [fresh, ...seen] = wiki().map(({ text, links }) => ({ text, links }));
  const own = await accumulate(seen, { dim: 16, minCount: 1, threads: 1 });
  await expect(assess(own, "linking", jsonLines(seen))).rejects.toThrow("were made from these articles");
  expect((await assess(own, "linking", jsonLines([fresh, ...seen]))).questions).toBe(fresh.links.length);
});

test("reads NIF by code points or UTF-16 units, and through owl:sameAs", async () => {
  for (const shift of [0, 1]) {
    const set = nif(
      "😀 Málaga, Unix and Bob",
      mention(2 + shift, 8 + shift, "Málaga", "dbr:M%C3%A1laga"),
      mention(10 + shift, 14 + shift, "Unix", ":unix"),
      mention(19 + shift, 22 + shift, "Bob", ":bob"),
      ":unix owl:sameAs dbr:Unix .",
    );
    const { score, f1, questions, notes } = await assess(vectors, "linking", set);
    expect({ score, f1, questions }).toEqual({ score: 1, f1: 1, questions: 2 });
    expect(notes[0]).toMatch(/name nothing in the knowledge base: 1/);
  }
});

test("reads NIF whose offsets miss by one, or whose line ends were converted after they were counted", async () => {
  expect((await assess(vectors, "linking", nif("A Unix one", mention(3, 7, "Unix", "dbr:Unix")))).f1).toBe(1);
  const set = nif('""Málaga\n\n\n\nand Unix""', mention(14, 18, "Unix", "dbr:Unix"));
  const converted = Buffer.from(set.toString().replaceAll("\n", "\r\n"));
  expect(await assess(vectors, "linking", converted)).toMatchObject({ score: 1, questions: 1 });
});

test("says what is wrong with a set", async () => {
  const fails = (set) => expect(assess(vectors, "linking", set)).rejects;
  await fails(nif("Unix", mention(0, 9, "Unix", "dbr:Unix"))).toThrow("has no offsets within");
  await fails(nif("Not Unix", mention(0, 3, "Unix", "dbr:Unix"))).toThrow('anchor "Unix", but its offsets give "Not"');
  await fails(new File([], "empty.ttl")).toThrow("has no links");
  await fails(nif("Unix", ":a :b")).toThrow(/:5: not valid Turtle/);
  await fails(nif("Unix", mention(0, 4, "Unix", "dbr:Other"))).toThrow("know none of the entities");
  await fails(Buffer.from("Plain text.")).toThrow("has no links");
});

test("finds entities from context alone with any vectors, and never from the mention's words", async () => {
  const others = Array.from({ length: 12 }, (_, at) => [`:Other${at}`, [0, 1, at / 100]]);
  const own = await createVectors([
    ["river", [1, 0, 0]],
    ["seine", [0, 0, 1]],
    ["tower", [0, 1, 0]],
    [":Seine", [1, 0, 0.5]],
    ...others,
  ]);
  const set = jsonLines(
    ["river [[Seine]]", "tower [[Seine]]", "[[Seine]]", "river [[Loire]]"].map((text) => article(undefined, text)),
  );
  const result = await assess(own, "linking", set);
  expect(result).toMatchObject({
    withVector: 0.75,
    recallAt1: 1 / 3,
    recallAt10: 1 / 3,
    recallAt100: 2 / 3,
    score: 0.5,
  });
  expect(result.notes[0]).toMatch("no anchor dictionary");
});

test("fitLinker learns what its set teaches, even against the context", async () => {
  const swap = { Paris: "Paris (mythology)", "Paris (mythology)": "Paris" };
  const perverse = wiki({ articles: 240, seed: 3 }).map((page) => ({
    ...page,
    links: page.links.flatMap(([start, end, title]) => (swap[title] ? [[start, end, swap[title]]] : [])),
  }));
  const linker = await createLinker(vectors, { weights: await fitLinker(vectors, jsonLines(perverse)) });
  const { text } = wiki({ seed: 4 }).find(({ links }) => links.some(([, , title]) => title === "Paris (mythology)"));
  const start = text.indexOf("Paris");
  expect(await linker.link(text, { mentions: [{ start, end: start + 5 }] })).toMatchObject([{ label: ":Paris" }]);
  await expect(fitLinker(vectors, jsonLines(perverse.slice(0, 9)))).rejects.toThrow("Fitting needs");
});
