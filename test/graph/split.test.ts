import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { holdOut } from "../../src/graph/holdout.js";
import { auditGraph, readGraph, readRows, splitGraph, writeGraph, writeSplits } from "../../src/node/api/graphs.js";
import { fileOf, triplesOf } from "../formats/graph-fixtures.js";

const root = mkdtempSync(join(tmpdir(), "kbvec-"));
afterAll(() => rmSync(root, { recursive: true }));
const newFolder = () => mkdtempSync(join(root, "splits-"));

const splitsOf = (graph) => [graph.facts, graph.valid, graph.test].map((facts) => facts && triplesOf(graph, facts));
const complete = (labels, relation) => labels.flatMap((head) => labels.map((tail) => [head, relation, tail]));

test("holding out keeps every label, loses no fact, and stops only when it must", () => {
  const facts = fc.uniqueArray(fc.tuple(fc.nat(9), fc.nat(2), fc.nat(9)), { selector: String, size: "medium" });
  const rowsOf = (list) =>
    Array.from({ length: list.length / 3 }, (_, row) => [...list.subarray(3 * row, 3 * row + 3)]);
  const labelsOf = (rows) => new Set(rows.flatMap(([head, relation, tail]) => [head, `r${relation}`, tail])).size;
  const property = fc.property(facts, fc.nat(60), fc.nat(), (rows, count, seed) => {
    const result = holdOut(Uint32Array.from(rows.flat()), 10, 3, count, seed);
    const [kept, held] = [rowsOf(result.kept), rowsOf(result.held)];
    expect([...kept, ...held].sort()).toEqual(rows.toSorted());
    expect(labelsOf(kept)).toBe(labelsOf(rows));
    if (held.length !== count)
      for (const row of kept.keys()) expect(labelsOf(kept.toSpliced(row, 1))).toBeLessThan(labelsOf(rows));
  });
  fc.assert(property, { seed: 1 });
});

test("a split has the sizes asked for, and depends on the seed alone", async () => {
  const triples = complete([..."abcdefghij"], "r");
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => splitGraph(triples, { valid: 0.2, test: 7, seed })),
  );
  expect(splitsOf(first).map((split) => split.length)).toEqual([73, 20, 7]);
  expect(splitsOf(again)).toEqual(splitsOf(first));
  expect(splitsOf(other)).not.toEqual(splitsOf(first));
});

test("a split that cannot keep every entity says so", async () => {
  const star = [..."abcdefghij"].map((leaf) => ["hub", "r", leaf]);
  await expect(splitGraph(star)).rejects.toThrow(/cannot hold out 2 of the 10 facts and keep every entity.*after 0/);
  await expect(splitGraph(star, { valid: 0.5, test: 0.5 })).rejects.toThrow("nothing to train on");
  await expect(splitGraph(star, { test: 1.5 })).rejects.toThrow("test must be");
});

test("a folder of splits reads back the same, ids included, whatever the labels hold", async () => {
  const awkward = [
    "head",
    "tail",
    "relation",
    '"a"',
    '"b"',
    "a\tb",
    "a\r\nb",
    "# c",
    "=1+1",
    "a,b",
    "\0",
    "0",
    "1",
    "sep=;",
    "[",
    "<a>",
    "BZh9",
  ];
  const label = fc.constantFrom(...awkward);
  const property = fc.asyncProperty(
    fc.uniqueArray(label, { minLength: 3, maxLength: 4 }),
    label,
    async (labels, relation) => {
      const graph = await splitGraph(complete(labels, relation));
      const folder = newFolder();
      await writeSplits(graph, folder);
      const read = await readGraph(folder);
      expect([splitsOf(read), [...read.entities]]).toEqual([splitsOf(graph), [...graph.entities]]);
    },
  );
  await fc.assert(property, {
    seed: 1,
    examples: [
      [["head", "tail", "0"], "relation"],
      [['"a"', "0", "1"], "0"],
    ],
  });
});

test("a first fact that reads as s, p, o is not lost", async () => {
  const graph = await readGraph([[..."spo"], [..."sqo"]]);
  const folder = newFolder();
  await writeSplits(graph, folder);
  expect(splitsOf(await readGraph(folder))).toEqual(splitsOf(graph));
});

test("an empty folder is filled, and stays the same folder with the same mode", async () => {
  const folder = newFolder();
  const { ino, mode } = statSync(folder);
  await writeSplits(await splitGraph(complete([..."abc"], "r")), folder);
  expect(statSync(folder)).toMatchObject({ ino, mode });
  expect(readdirSync(folder).sort()).toEqual(["test.tsv", "train.tsv", "valid.tsv"]);
});

test("display names go with the splits, and a folder in use is left alone", async () => {
  const names = fileOf("names", 'a\tA, "the first"\nr\tlikes');
  const graph = await splitGraph(await readGraph(complete([..."abc"], "r"), { names }));
  const folder = join(newFolder(), "new");
  await writeSplits(graph, folder);
  const { entities, relations } = await readGraph(folder);
  expect([entities.nameOf(entities.find("a")), relations.nameOf(0)]).toEqual(['A, "the first"', "likes"]);
  await expect(writeSplits(graph, folder)).rejects.toThrow("not empty");
  expect(readdirSync(join(folder, ".."))).toEqual(["new"]);
});

test("a folder's splits are found under the names that people use", async () => {
  const folder = newFolder();
  await expect(readGraph(folder)).rejects.toThrow("needs a training file");
  const contents = {
    "Train.txt": "a\tr\tb",
    "kb-dev.csv": "b,r,c",
    "test.tsv": "d\tr\ta",
    "test-negatives.tsv": "a\tr\ta",
    "train2id.txt": "1",
  };
  for (const [name, text] of Object.entries(contents)) writeFileSync(join(folder, name), text);
  expect([...(await readGraph(folder)).entities]).toEqual([..."abcd"]);
  expect([...(await readRows(folder)).truth]).toEqual([1, 0]);
  mkdirSync(join(folder, "train.csv"));
  await expect(readGraph(folder)).rejects.toThrow("more than one train file");
});

test.each(["f.tsv", "f.jsonl.gz", "f.nt"])("facts written to %s read back", async (name) => {
  const triples = [
    ["http://x/é", "x:r", "_:n"],
    ["_:n", "x:r", "x:b"],
  ];
  await writeGraph(await readGraph(triples), join(root, name));
  expect(triplesOf(await readGraph(join(root, name)))).toEqual(triples);
});

test("labels that are no IRIs stay apart in N-Triples, and TSV refuses a tab", async () => {
  const graph = await readGraph(
    complete(["a b", "a%20b", "a\tb", "x:<>", "_:[1]", "_:n@2", "_:-", "_:_-", "_:__"], "r"),
  );
  await writeGraph(graph, join(root, "odd.nt"));
  expect((await readGraph(join(root, "odd.nt"))).facts).toEqual(graph.facts);
  await expect(writeGraph(graph, join(root, "odd.tsv"))).rejects.toThrow("TSV cannot hold");
});

test("no cell that is written as TSV or CSV is a formula, and each reads back as its label", async () => {
  const labels = ["=1+1", "'=1+1", "''=1+1", "' =x", '"=x"', "+a", "-2+3", "@SUM(A1)", "-5", "'-5", "'tis", "a=b"];
  const graph = await readGraph(complete(labels, "=r"));
  graph.entities.setName(0, "=name");
  const folder = join(newFolder(), "splits");
  const paths = await writeSplits(graph, folder);
  const cells = paths.flatMap((path) => readFileSync(path, "utf8").split(/[\t\n,]/));
  expect(paths).toEqual([join(folder, "train.tsv"), join(folder, "names.csv")]);
  expect(new Set(cells.filter((cell) => /^"*[-+=@]/.test(cell)))).toEqual(new Set(["-5"]));
  const back = await readGraph(folder);
  expect(triplesOf(back)).toEqual(triplesOf(graph));
  expect(back.entities.nameOf(0)).toBe("=name");
});

test("an audit worked out on paper", async () => {
  const csv = (rows) => fileOf("f.csv", rows.replaceAll(" ", "\n"));
  const audit = await auditGraph({
    train: csv("a,parent,b b,child,a c,parent,d a,wed,c c,wed,a b,wed,d a,knows,d d,knows,e e,knows,b e,knows,b"),
    valid: csv("a,knows,d e,knows,c"),
    test: csv("d,child,c d,wed,b z,knows,a e,knows,c"),
  });
  expect(audit).toMatchObject({ triples: 13, train: 9, repeats: 1, valid: { duplicates: 1, leaked: 0.5 } });
  expect(audit.test).toEqual({
    facts: 4,
    duplicates: 1,
    unseenEntities: 1,
    unseenRelations: 0,
    unseenFacts: 1,
    inverse: 0.25,
    symmetric: 0.25,
    duplicateRelation: 0,
    leaked: 0.5,
    reversed: 0.5,
  });
  expect(audit.rules.map(({ kind, relation, implies }) => `${kind} ${relation} ${implies}`)).toEqual([
    "symmetric wed wed",
    "inverse parent child",
    "inverse child parent",
  ]);
});
