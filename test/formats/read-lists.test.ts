import { expect, test } from "vitest";
import { readGraph, readLabelList } from "../../src/node/api/graphs.js";
import { fileOf } from "./graph-fixtures.js";

const named = (text) => readGraph([["Q1", "r", "Q2"]], { names: fileOf("names.csv", text) });

test.each([
  ["no header", 'Q1,one\nQ2,"two, too"\nQ3,three'],
  ["columns in another order", "Name;ID\none;Q1\ntwo, too;Q2\n;Q3"],
  ["longer column names, among others", 'rank,type,entity_id,entity_name\n7,x,Q1,one\n8,y,Q2,"two, too"'],
  ["a title", "Names\n\nid\tlabel\nQ1\tone\nQ2\ttwo, too\nQ3"],
  ["a pandas index", ',0,1\n0,Q1,one\n1,Q2,"two, too"'],
  ["a table that starts at B2", ";;\n;Q1;one\n;Q2;two, too"],
])("names with %s", async (_, text) => {
  const { entities, report } = await named(text);
  expect([entities.nameOf(0), entities.nameOf(1), report.namesUnused]).toEqual(["one", "two, too", undefined]);
});

test("names that fit no label are reported, and a row above the header is not lost", async () => {
  expect((await named("one,Q1\ntwo,Q2")).report.namesUnused).toBe(true);
  await expect(named("Q1,one\nid,name\nQ2,two")).rejects.toThrow("names.csv:1: this row is above the header");
});

test.each([
  ["list.txt", "door\nParis, Texas\ndoor"],
  ["list.csv", 'Label\ndoor\n"Paris, Texas"'],
  ["list.csv", 'Report\n# Exported today\nname,label\nx,door\ny,"Paris, Texas"'],
  ["list.csv", ',0\n0,door\n1,"Paris, Texas"'],
  ["list.tsv", "\tcandidate\n3\tdoor\n8\tParis, Texas"],
])("%s lists labels: %j", async (name, text) => {
  expect(await readLabelList(fileOf(name, text))).toEqual(["door", "Paris, Texas"]);
});

test("a plain list has no header", async () => {
  expect(await readLabelList(fileOf("list.txt", "label\nentity"))).toEqual(["label", "entity"]);
});
