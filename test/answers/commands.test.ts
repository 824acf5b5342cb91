import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadModel, readGraph, train } from "../../src/node/index.js";
import { run } from "../graph/run-command.js";
import { groupFacts } from "./fixtures.js";

const root = mkdtempSync(join(tmpdir(), "kbvec-"));
const path = join(root, "model.safetensors");
const { kept, withheld } = groupFacts(6, 10);
const FORMULA = "=1+1";
const facts = [...kept, ["p1", "owns", FORMULA], ["p2", "owns", "p3"]];

function fileOf(name, rows) {
  writeFileSync(join(root, name), rows.map((row) => [row].flat().join("\t")).join("\n"));
  return join(root, name);
}

const json = async (...args) => JSON.parse((await run(...args, "--json"))[0]);
const cells = (output) => output.match(/.+/g).map((line) => line.split("\t"));
const tripleOf = ({ head, relation, tail }) => [head, relation, tail];

beforeAll(async () => train(await readGraph(facts), { dim: 16, epochs: 60, threads: 1, output: path }));
afterAll(() => rmSync(root, { recursive: true }));

describe("predict", () => {
  const ask = ["predict", path, "--head", "p3", "--relation", "knows"];

  test.each([
    [["--head", "p3", "--relation", "knows"], 60 + 1],
    [["--relation", "knows", "--tail", "p3"], 60 + 1],
    [["--head", "p3", "--tail", "p4"], 3],
  ])("%j by density shares out a probability of one", async (question, count) => {
    const answers = await json("predict", path, ...question, "--density", "--top", "100");
    const scores = answers.map(({ score }) => score);
    expect(answers).toHaveLength(count);
    expect(answers.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 4);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });

  test("with no support keeps the model's own order, and says so", async () => {
    const question = ["predict", path, "--head", "p9", "--relation", "owns"];
    question.push("--candidates", fileOf("few.txt", ["p20", "p30", "p40", "p50"]));
    const [output, notices] = await run(...question, "--density", "--json");
    const answers = JSON.parse(output);
    expect(answers.map(({ label }) => label)).toEqual((await json(...question)).map(({ label }) => label));
    expect(answers.every(({ supported, probability }) => supported === false && probability > 0)).toBe(true);
    expect(notices).toMatch(/No known fact supports 4 of these answers, so they are in the model's own order/);
    expect((await run(...question, "--explain"))[1]).toMatch(/No known fact supports 4 of these answers/);
  });

  test("--novel hides known facts, and --explain gives known facts that share an end", async () => {
    const known = new Set(facts.map(String));
    const answers = await json(...ask, "--novel", "--explain", "--top", "3");
    expect(answers).toHaveLength(3);
    for (const { label, reasons } of answers) {
      expect(known.has(`p3,knows,${label}`)).toBe(false);
      expect(reasons).toHaveLength(3);
      for (const reason of reasons) {
        expect(known.has(String(tripleOf(reason))) && (reason.head === "p3" || reason.tail === label)).toBe(true);
      }
    }
    const [output, notices] = await run(...ask, "--novel", "--explain");
    expect(cells(output)[0]).toEqual(["label", "score", "probability", "known", "because"]);
    expect(cells(output)[1][4]).toBe(answers[0].reasons.map((reason) => tripleOf(reason).join(" ")).join("; "));
    expect(notices).toMatch(/random head or tail/);
  });

  test("--queries answers each line as a lone question, and names the line that it cannot", async () => {
    const file = fileOf("queries.tsv", [
      ["p3", "knows", "?"],
      ["?", "likes", "p12"],
      ["p3", "?", "p4"],
      ["nobody", "knows", "?"],
    ]);
    await expect(run("predict", path, "--queries", file)).rejects.toThrow(/queries.tsv:4: Unknown entity "nobody"/);
    const [output, notices] = await run("predict", path, "--queries", file, "--skip-bad-lines", "--json");
    expect(JSON.parse(output).map(({ answers }) => answers)).toEqual([
      await json(...ask),
      await json("predict", path, "--relation", "likes", "--tail", "p12"),
      await json("predict", path, "--head", "p3", "--tail", "p4"),
    ]);
    expect(notices).toMatch(/skipped 1 of the lines/);
  });

  test("refuses a question that is not two of three, and a variance that nothing uses", async () => {
    await expect(run("predict", path, "--head", "p3")).rejects.toThrow(/exactly two/);
    await expect(run(...ask, "--variance", "1")).rejects.toThrow(/variance belongs to/);
  });
});

test("score prints a table in which no label is a formula, and whose rows read back as their triples", async () => {
  const asked = [["p1", "owns", FORMULA], withheld[0], withheld[0]];
  const [output] = await run("score", path, fileOf("asked.tsv", asked));
  expect(cells(output)[1][2]).toBe(` ${FORMULA}`);
  const again = await json("score", path, fileOf("scored.tsv", [output]));
  expect(again.map(tripleOf)).toEqual(asked);
});

describe("evaluate", () => {
  test.each(["model", "density", "counts"])("by %s has figures by relation that add up to the whole", async (name) => {
    const args = ["evaluate", path, fileOf("test.tsv", withheld), "--scorer", name];
    const { mrr, queries, relations } = await json(...args);
    expect(queries).toBe(2 * withheld.length);
    expect(relations.reduce((sum, row) => sum + row.mrr * row.queries, 0) / queries).toBeCloseTo(mrr);
    const rows = cells((await run(...args, "--by-relation"))[0]).slice(-2);
    expect(rows.map((row) => row.slice(0, 2))).toEqual(relations.map((row) => [row.relation, row.mrr.toFixed(4)]));
  });
});

describe("classify", () => {
  const far = (label) => `p${(Number(label.slice(1)) + 30) % 60}`;
  const labelled = (half) =>
    withheld
      .filter((_, at) => at % 2 === half)
      .flatMap(([head, relation, tail]) => [
        [head, relation, tail, 1],
        [head, relation, far(tail), -1],
      ]);

  test("tells true from false, with a row for each relation", async () => {
    const args = ["classify", path, fileOf("a.tsv", labelled(0)), "--valid", fileOf("b.tsv", labelled(1))];
    const { accuracy, triples, relations } = await json(...args);
    expect(triples).toBe(labelled(0).length);
    expect(accuracy).toBeGreaterThan(0.9);
    expect(relations.map(({ relation }) => relation).sort()).toEqual(["knows", "likes"]);
    expect((await run(...args))[0]).toContain(`Accuracy ${accuracy.toFixed(4)}`);
  });

  test("names the file that has one class, or no marks", async () => {
    const both = fileOf("a.tsv", labelled(0));
    const trues = labelled(1).filter((row) => row[3] === 1);
    await expect(run("classify", path, both)).rejects.toThrow(/Give --valid/);
    await expect(run("classify", path, both, "--valid", fileOf("trues.tsv", trues))).rejects.toThrow(
      /trues.tsv: every triple is marked true/,
    );
    await expect(run("classify", path, fileOf("bare.tsv", withheld), "--valid", both)).rejects.toThrow(
      /bare.tsv: no triple is marked false/,
    );
  });
});

describe("discover", () => {
  test.each([[[]], [["--format", "tsv"]], [["--format", "jsonl"]]])(
    "%j prints a graph that reads back",
    async (form) => {
      const args = ["discover", path, "--top", "20"];
      const printed = fileOf("found.txt", (await run(...args, ...form)).slice(0, 1));
      expect((await json("score", path, printed)).map(tripleOf)).toEqual((await json(...args)).map(tripleOf));
    },
  );

  test("--doubtful lists known facts, here as N-Triples", async () => {
    const args = ["discover", path, "--doubtful", "--relation", "owns", "--format", "ntriples", "--base", "x:"];
    expect((await run(...args))[0].match(/.+/g).sort()).toEqual([
      "<x:p1> <x:owns> <x:%3D1%2B1> .",
      "<x:p2> <x:owns> <x:p3> .",
    ]);
  });
});

test("tune chooses among models, and train takes its file", async () => {
  const [graph, settings, output] = [fileOf("facts.tsv", kept), join(root, "tuned.json"), join(root, "tuned.st")];
  const { trials } = await json("tune", graph, "--time", "2", "--threads", "1", "-o", settings);
  const chosen = JSON.parse(readFileSync(settings, "utf8")).settings;
  expect(chosen.model).toBeOneOf(trials.map((trial) => trial.settings.model));
  await run("train", graph, "--settings", settings, "--epochs", "1", "--threads", "1", "-o", output);
  const { model, dim, rate } = chosen;
  expect((await loadModel(output)).settings).toMatchObject({ model, dim, rate });
});
