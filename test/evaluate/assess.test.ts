import { mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { spearman } from "../../src/evaluate/spearman.js";
import { assess } from "../../src/node/api/vectors.js";
import { temporaryFolder, vectorsOf } from "../vectors/fixtures.js";

const run = (vectors, task, text, options) => assess(vectors, task, Buffer.from(text), options);
const at = (degrees) => [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
/** Unit vectors in the plane, by their angles. */
const circle = (angles, content) =>
  vectorsOf(
    Object.entries(angles).map(([label, degrees]) => [label, at(degrees)]),
    content,
  );

test("Spearman's correlation shares ranks between ties", () => {
  expect(spearman([1, 2, 3, 4, 5], [10, 30, 20, 50, 40])).toBeCloseTo(1 - (6 * 4) / 120, 12);
  expect(spearman([1, 2, 3], [7, 7, 9])).toBeCloseTo(Math.sqrt(3) / 2, 12);
  expect(spearman([1, 2, 3], [7, 7, 7])).toBe(0);
});

describe("analogy", () => {
  const words = { man: [1, 0, 0], woman: [0, 1, 0], king: [1, 0, 1], queen: [0, 1, 1], pear: [-1, -1, -1] };

  test("is scored on the covered questions, by section, whatever their case", async () => {
    const set = ": royal\nMan King Woman Queen\nman king woman pear\n: absent\nman king boy prince\n";
    // An entity, and a variant of a given word, would each beat the right answer.
    const vectors = vectorsOf({ ...words, ":Regina": [-0.3, 1, 0.7], WOMAN: [-0.3, 1, 0.7] });
    expect(await run(vectors, "analogy", set)).toMatchObject({
      score: 0.5,
      coverage: 2 / 3,
      sections: [
        { name: "royal", score: 0.5, covered: 2 },
        { name: "absent", score: null, covered: 0 },
      ],
    });
    expect(await run(vectors, "analogy", set, { commonest: 4 })).toMatchObject({ score: 1, covered: 1 });
  });

  test("on IRIs is answered among the entities", async () => {
    const entities = Object.entries(words).map(([word, row]) => [`:${word.toUpperCase()}_é`, row]);
    const set = ["MAN", "WOMAN", "KING", "QUEEN"].map((name) => `http://dbpedia.org/resource/${name}_%C3%A9`).join(" ");
    const vectors = vectorsOf([["regina", [-0.3, 1, 0.7]], ...entities]);
    expect(await run(vectors, "analogy", set)).toMatchObject({ score: 1, coverage: 1 });
  });

  test("asks each BATS pair of every other, and takes any listed answer", async () => {
    const result = await run(vectorsOf(words), "analogy", "man\tking\r\nwoman\tempress/queen/\nboy\tprince\n");
    expect(result).toMatchObject({ score: 1, questions: 6, covered: 1 });
  });

  test("ranks SemEval's pairs against its examples", async () => {
    const path = temporaryFolder();
    mkdirSync(path("Training"));
    const ratings =
      '# Scaled File: GoldRatings-2b.txt\n 50.0 "woman:queen"\n 1.0 "man:woman"\n-9.0 "queen:woman"\n0 "x:y"';
    writeFileSync(path("Training", "ratings"), ratings);
    await expect(assess(vectorsOf(words), "analogy", path())).rejects.toThrow(/example pairs of relation 2b/);
    writeFileSync(
      path("Training", "asked"),
      "Question 2(b) X\n\nThe word pairs:\n\nboy:prince. man: king\n\nWhat relation",
    );
    expect(await assess(vectorsOf(words), "analogy", path())).toMatchObject({
      measure: "spearman",
      score: 1,
      coverage: 0.75,
    });
  });

  test("refuses a bad line, another task's set, and a set that is not covered", async () => {
    const set = "man king woman queen\nman king woman\nking man queen woman\n";
    await expect(run(vectorsOf(words), "analogy", set)).rejects.toThrow(/:2: expected four terms/);
    const skipped = await run(vectorsOf(words), "analogy", set, { skipBadLines: true });
    expect([skipped.questions, skipped.notes[0]]).toEqual([2, "Bad lines skipped: 1."]);
    await expect(run(vectorsOf(words), "analogy", "man\tking\t3.5\n")).rejects.toThrow(/no set for the task/);
    await expect(run(vectorsOf(words), "analogy", "a b c d\n")).rejects.toThrow(/coverage 0/);
    await expect(run(vectorsOf(words), "analogy", "")).rejects.toThrow(/empty/);
  });
});

describe("similarity", () => {
  const vectors = circle({ a: 0, b: 10, c: 40, d: 90, ":A": 0, ":Big_B": 80, ":C,_Inc.": 40, ":D": 5 });

  test.each([
    "# Word 1\tWord 2\tHuman (mean)\nA\tb\t9\na\tc\t2.5\na\td\t4\na\tzz\t1\n",
    "My ratings\n\nfirst;second;rating\na;b;9,0\n;;\na;c;2,5\na;d;4\na;zz;1",
    ",first,second,score\n0,a,b,9\n1,a,c,2.5\n2,a,d,4\n3,a,zz,1\n",
    "word1\tword2\tconc\tSimLex999\na\tb\t1\t9\na\tc\t2\t2.5\na\td\t3\t4\na\tzz\t4\t1\n",
    "score,,first,second\n9,,a,b\n2.5,,a,c\n4,,a,d\n1,,a,zz\n",
    "a b 9\na c 2.5\na d 4\na zz 1\n",
  ])("reads %j", async (set) => {
    expect(await run(vectors, "similarity", set)).toMatchObject({ score: 0.5, coverage: 0.75 });
  });

  test("never drops a broken first row in silence", async () => {
    const rows = "a\tb\tn/a\na\tc\t2\na\td\t1\n";
    await expect(run(vectors, "similarity", `x\ty\tscore\n${rows}`)).rejects.toThrow(/:2: expected two terms/);
    expect((await run(vectors, "similarity", rows)).notes.join()).toMatch(/before line 2 was taken for a title/);
  });

  test("does not guess which of two columns is the rating", () =>
    expect(run(vectors, "similarity", "a\tb\t1\t2\na\tc\t3\t4\n")).rejects.toThrow(/several columns/));

  test("takes WikiSRS's lower-cased terms for titles", async () => {
    const rows = ["a\tbig_b\tA\t1984\t90\t1", "a\tc,_inc.\tA\tC\t50\t2", "a\td\tA\tD\t10\t3"];
    const set = ["Term1\tTerm2\tString1\tString2\tMean\tStdDev", ...rows].join("\n");
    expect(await run(vectors, "similarity", set)).toMatchObject({ score: -1, coverage: 1 });
  });

  test("keeps apart IRIs that end in the same name", async () => {
    const graph = circle({ "urn:a:x": 0, "urn:b:x": 80, "urn:a:y": 10, "urn:a:z": 90 }, { kinds: undefined });
    const set = "urn:a:x\turn:a:z\t1\nurn:a:x\turn:b:x\t2\nurn:a:x\turn:a:y\t3\n";
    expect((await run(graph, "similarity", set)).score).toBe(1);
  });

  test("averages KORE over its seeds", async () => {
    const set = "A\n\tD\n\tC, Inc.\n\tBig B\nBig B\n\tD\n\tC, Inc.\n\tA\nUnknown\n\tA\n\tD\n";
    expect(await run(vectors, "similarity", set)).toMatchObject({ score: (1 + 0.5) / 2, coverage: 6 / 8 });
  });
});

describe("clusters", () => {
  const vectors = circle({ cat: 0, lion: 10, snow: 10, leopard: 30, kiwi: 90, lynx: 12, ":Big_Ben": 180 });
  const cluster = "Cat\nlion\nsnow_leopard\nmanticore\n\nkiwi\nlynx\nBig Ben\nzz\n";

  test("outliers are found among words, phrases and names", async () => {
    const result = await run(vectors, "outliers", cluster);
    // The lynx is closer to the rest than any member but the lion.
    expect(result).toMatchObject({ score: 2 / 3, coverage: 3 / 4, position: expect.closeTo((2 + 1 / 3) / 3) });
    expect(result.notes.join()).toMatch(/Members that the vectors lack.*: 1/);
  });

  test("triads come from a list or from clusters", async () => {
    const listed = await run(vectors, "triads", "cat\tlion\tkiwi\ncat\tkiwi\tlynx\ncat\tlion\tsnow\ncat\tzz\tkiwi\n");
    expect(listed).toMatchObject({ score: 0.5, coverage: 0.75 });
    // Against the lynx, only the cat prefers a member, and only the lion.
    expect(await run(vectors, "triads", cluster)).toMatchObject({ score: 13 / 18, questions: 48, covered: 18 });
  });

  test("vectors that are all alike score as chance does", async () => {
    const alike = circle({ a: 0, b: 0, c: 0, d: 0 });
    expect(await run(alike, "outliers", "a\nb\nc\n\nd\n")).toMatchObject({ score: 1 / 4, position: 0.5 });
  });
});

describe("types", () => {
  const angles = { ":S1": 0, ":S2": 1, ":S3": 3, ":P1": 20, ":P2": 21, ":C1": 90, ":C2": 91, ":C3": 93, ":C4": 95 };
  const names = { S: "Singer", P: "Painter", C: "City" };
  const types = [...Object.keys(angles), ":C9"].map((label) => `${label.slice(1)}\t${names[label[1]]}\n`).join("");
  const tree = () => Buffer.from("dbo:Singer\tPerson\nPainter\tPerson\nPerson\towl:Thing\nCity\towl:Thing\n");

  test("a class is recognised by what the neighbours share, of which the root is not enough", async () => {
    // A painter's two neighbours are a painter and a singer, who share a class only in the tree.
    const flat = await run(circle(angles), "classes", types, { neighbors: 2 });
    expect(flat).toMatchObject({ score: 7 / 9, vote: 1, majority: 4 / 9, coverage: 0.9, seenTypes: false });
    expect((await run(circle(angles), "classes", types, { neighbors: 2, classes: tree() })).score).toBe(1);
    const wide = await run(circle(angles), "classes", types, { neighbors: 5, classes: tree() });
    expect(wide).toMatchObject({ score: 0, vote: 7 / 9 });
  });

  test("a class tree may be RDF statements, and may not be empty", async () => {
    const score = async (classes) => (await run(circle(angles), "classes", types, { neighbors: 2, classes })).score;
    const prefixes = "@prefix : <http://example.org/> . @prefix s: <http://www.w3.org/2000/01/rdf-schema#> .";
    const statements = ":Singer s:subClassOf :Person . :Painter s:subClassOf :Person . :City s:seeAlso :Person .";
    expect(await score(new File([prefixes, statements], "tree.ttl"))).toBe(1);
    await expect(score(Buffer.from("\n"))).rejects.toThrow("class tree is empty");
  });

  test("types may be RDF statements", async () => {
    const statements = types.replace(/(\w+)\t(\w+)/g, "dbr:$1 a dbo:$2; dbo:home dbr:C1 .");
    const turtle = `@prefix dbr: <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .\n${statements}`;
    const result = await run(circle(angles), "classes", turtle, { neighbors: 2 });
    expect(result).toEqual(await run(circle(angles), "classes", `entity\tclass\n${types}`, { neighbors: 2 }));
    const stated = (property) => turtle.replaceAll(" a ", ` <http://www.wikidata.org/prop/direct/${property}> `);
    expect(await run(circle(angles), "classes", stated("P31"), { neighbors: 2 })).toEqual(result);
    await expect(run(circle(angles), "classes", stated("P17"))).rejects.toThrow("no rdf:type or wdt:P31 statements");
    const reordered = `"Type","Note","Entity"\n${types.replace(/(.+)\t(.+)/g, "$2,checked,$1")}`;
    expect(await run(circle(angles), "classes", reordered, { neighbors: 2 })).toEqual(result);
  });

  test.each(["outliers", "triads"])("%s are drawn by the seed", async (task) => {
    expect(await run(circle(angles), task, types, { questions: 200 })).toMatchObject({ score: 1, covered: 200 });
    const mixed = circle({ ...angles, ":S1": 92, ":C1": 2 });
    const reversed = types.split("\n").reverse().join("\n");
    const [first, again, other] = await Promise.all([
      run(mixed, task, types, { seed: 1, questions: 200 }),
      run(mixed, task, reversed, { seed: 1, questions: 200 }),
      run(mixed, task, types, { seed: 2, questions: 200 }),
    ]);
    expect(first.score).toBeLessThan(0.9);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test("an entity known only as a person is never a singer's outsider", async () => {
    const vectors = circle({ ...angles, ":Someone": 0.5 });
    expect((await run(vectors, "triads", `${types}Someone\tPerson\n`, { classes: tree() })).score).toBe(1);
  });

  test.each(["outliers", "triads", "classes"])("%s refuses vectors that saw the types", async (task) => {
    const accumulated = circle(angles, { metadata: { sources: ["values", "classes"] } });
    const exported = circle({ ...angles, "dbo:Singer": 2 });
    const learnt = circle({ ...angles, Singer: 2, City: 92 }, { kinds: undefined });
    const dbo = "http://dbpedia.org/ontology/";
    const fromRdf = circle({ ...angles, [`${dbo}Singer`]: 2, [`${dbo}City`]: 92 }, { kinds: undefined });
    for (const vectors of [accumulated, exported, learnt, fromRdf]) {
      await expect(run(vectors, task, types, { neighbors: 2 })).rejects.toThrow(/made with their entities' types/);
      const flagged = await run(vectors, task, types, { neighbors: 2, allowSeenTypes: true });
      expect([flagged.seenTypes, flagged.notes.length]).toEqual([true, 1]);
    }
  });
});
