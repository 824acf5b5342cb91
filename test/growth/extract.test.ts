import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { extract, readGraph, writeExtracted } from "../../src/node/index.js";
import { temporary } from "./fixtures.js";

const factsOf = async (text) =>
  (await Array.fromAsync(extract({ text }, { threads: 1 }))).map(
    ({ head, relation, tail }) => `${head} ${relation} ${tail}`,
  );

test.each([
  ["The angry people quickly built three small houses.", ["people build houses"]],
  [
    "Marie Curie, a physicist, discovered radium and polonium.",
    ["Marie_Curie discover radium", "Marie_Curie discover polonium"],
  ],
  ["The army crossed the river and destroyed the bridge.", ["army cross river", "army destroy bridge"]],
  ["The owner of the farm has sold a horse.", ["owner sell horse"]],
  ["The king gave the knight a sword.", ["king give sword"]],
  ["We saw the house that the farmer built.", ["farmer build house"]],
  ["Farmers in the valley, who had come from the north long before, grow\nwheat.", ["farmers grow wheat"]],
  ["The town offers recreation and leisure services.", ["town offer services"]],
  ["The creek enters the county and flows along the border.", ["creek enter county"]],
  ["These countries have growing debts.", ["countries have debts"]],
  ["Carter signed the resolution.", ["Carter sign resolution"]],
  ["We met members who favor a new law.", ["members favor law"]],
  ["Amazon.com sells books.", ["Amazon.com sell books"]],
  ["The firm bought shop.example.org and a bank.", ["firm buy shop.example.org", "firm buy bank"]],
  ["The army lost the war.then the king fled.", ["army lose war"]],
  ["The hotel has a great location and friendly service.", ["hotel have location", "hotel have service"]],
  ["We saw the weapon the army could deploy in the war.", ["army deploy weapon"]],
])("%s", async (text, facts) => expect(await factsOf(text)).toEqual(facts));

test.each([
  "The people did not build houses.",
  "Cats never eat grass.",
  "No team won the prize.",
  "Cats don't eat grass or drink tea.",
  "They built houses.",
  "The house was built by people.",
  "Paris is a city.",
  "Everyone loves music.",
  "The ship was sold and renamed Star.",
  "The birds returned the following season.",
  "The king made him a knight.",
  "Did the team win the prize?",
  "x".repeat(200_000),
])("no fact in case %#", async (text) => expect(await factsOf(text)).toEqual([]));

test.each(["\n", "\r\n", "\r"])("a file's wrapped prose is joined at %j, even where a chunk ends", async (end) => {
  const text = `The angry people quickly${end}built three small houses.${end}`;
  const stream = ReadableStream.from(Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte)));
  for (const source of [Buffer.from(text), stream]) {
    expect(await Array.fromAsync(extract(source, { threads: 1 }))).toMatchObject([{ head: "people", tail: "houses" }]);
  }
});

test("the commonest verbs stay, and the rest are counted", async () => {
  const text = "People build houses. The storm destroyed the bridge. Birds build nests.";
  let report;
  const facts = await Array.fromAsync(
    extract({ title: "Notes", text }, { verbs: 1, threads: 1, onReport: (r) => (report = r) }),
  );
  expect(facts).toEqual([
    { head: "people", relation: "build", tail: "houses", sentence: "People build houses.", title: "Notes" },
    { head: "birds", relation: "build", tail: "nests", sentence: "Birds build nests.", title: "Notes" },
  ]);
  expect(report).toMatchObject({ documents: 1, facts: 2, verbs: 1, rareFacts: 1 });
});

test("workers give what one thread does, in the same order", async () => {
  const documents = ["Birds build nests.", "People build houses.", "The storm destroyed the bridge."].map((text) => ({
    text: text + " ".repeat(2 ** 20),
  }));
  const [one, two] = await Promise.all([1, 2].map((threads) => Array.fromAsync(extract(documents, { threads }))));
  expect(one.map(({ head }) => head)).toEqual(["birds", "people", "storm"]);
  expect(two).toEqual(one);
});

test.each(["tsv", "tsv.gz", "jsonl", "nt"])("a .%s file reads back as a graph", async (ending) => {
  const path = temporary(`facts.${ending}`);
  const text = '"The king, it seems, is rich"; the king owns a castle.\n\n= People build houses.';
  await writeExtracted(extract({ title: "=1+1", text }, { threads: 1 }), path);
  const graph = await readGraph(path);
  expect([...graph.entities].map((label) => label.replace("urn:kbvec:", ""))).toEqual([
    "king",
    "castle",
    "people",
    "houses",
  ]);
  if (ending === "tsv") expect(readFileSync(path, "utf8")).toContain("\t'= People build houses.\t'=1+1\n");
});

test("labels and sentences that a spreadsheet would run or join are guarded, and the labels read back", async () => {
  const path = temporary("guarded.tsv");
  await writeExtracted(
    [{ head: "=cmd", relation: "run", tail: "@home", sentence: '"An open\tquote', title: " +x" }],
    path,
  );
  expect(readFileSync(path, "utf8").split("\n")[1]).toBe(` =cmd\trun\t @home\t'"An open quote\t' +x`);
  expect([...(await readGraph(path)).entities]).toEqual(["=cmd", "@home"]);
});

test("bad input is refused", async () => {
  await expect(factsOf(" \n")).rejects.toThrow("holds no text");
  await expect(Array.fromAsync(extract({ text: "a" }, { verbs: 0 }))).rejects.toThrow("verbs must be");
  await expect(Array.fromAsync(extract({ text: "a" }, { threads: 1, signal: AbortSignal.abort() }))).rejects.toThrow(
    "abort",
  );
});
