// Files of every format version still open, and give the answers that they gave when they were written.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadModel, loadVectors, train, updateModel, updateVectors } from "../../dist/index.js";
import { temporaryFolder } from "../vectors/fixtures.js";
import { answersOf, CHECKPOINTED, MODELS, VECTORS } from "./answers.js";

const FIXTURES = join("test", "stored", "fixtures");

const closely = (_key, value) => (typeof value === "number" ? expect.closeTo(value, 4) : value);

describe.each(readdirSync(FIXTURES))("format %s", (version) => {
  const folder = join(FIXTURES, version);
  const pathOf = (name) => join(folder, `${name}.safetensors`);
  const answers = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"), closely);

  test.each([...MODELS, ...VECTORS])("%s answers as it did", async (name) => {
    expect(await answersOf(folder, name)).toMatchObject(answers[name]);
  });

  test("a model grows", async () => {
    const old = await loadModel(pathOf("se"));
    const grown = await updateModel(old, [["Anouk", "based in", "Oslo"]]);
    expect([...grown.entities]).toEqual([...old.entities, "Anouk"]);
  });

  test.each(VECTORS)("%s vectors grow", async (name) => {
    const added = { text: "The comet passed the planet. The comet has a tail." };
    expect(await (await updateVectors(await loadVectors(pathOf(name)), [added])).has("comet")).toBe(true);
  });

  test("a checkpoint resumes", async () => {
    const output = temporaryFolder()("model");
    copyFileSync(pathOf("checkpoint"), `${output}.checkpoint`);
    const notices = [];
    const options = { ...CHECKPOINTED, output, resume: true, onNotice: (notice) => notices.push(notice) };
    const { training } = await train(join(folder, "facts.csv"), options);
    expect([notices, training.updates]).toEqual([[expect.stringMatching(/^Resuming/)], CHECKPOINTED.updates]);
  });
});
