import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { readGraph, train } from "../../src/node/index.js";
import { temporaryFolder } from "../vectors/fixtures.js";

test("the paper's tables use the models in their folder, and give the updates that each had", async () => {
  const inFolder = temporaryFolder();
  const output = inFolder("wordnet-paper.safetensors");
  await train(await readGraph("wordnet"), { recipe: "paper", updates: 12_345, output });
  const flags = ["--graphs", "wordnet", "--recipes", "paper", "--updates", "5000", "--ranked", "10"];
  const tables = String(execFileSync(process.execPath, ["bench/paper-tables.js", ".", inFolder(), ...flags]));
  expect(tables.match(/(?<=## Table )\d/g)).toEqual([..."3456"]);
  expect(tables).toMatch(/\| EMB_MT \| published \| 1,500,000,000 \| 13.6 .*\n\| +\| paper \| 12,345 \|/);
  expect(tables).toMatch(/\| EMB \| published .*\n\| +\| paper \| (5,00|4,99)\d \|/);
  expect(tables).not.toMatch(/NaN|undefined/);
});
