// What is asked of the stored files: once when they are made, and in every test run after that.
import { join } from "node:path";
import { createLinker, describe, loadModel, loadVectors } from "../../dist/index.js";

export const MODELS = ["se", "transe", "rotate", "complex", "lean"];
export const VECTORS = ["reflective", "plain"];

/** The run that wrote the checkpoint. */
export const CHECKPOINTED = { dim: 4, updates: 4000, threads: 1 };

const pairs = (answers) => answers.map(({ label, score }) => [label, score]);

async function ofModel(path) {
  const model = await loadModel(path);
  const { entities, relations, triples, splits } = await describe(path);
  return {
    sizes: { entities, relations, triples, splits },
    vector: [...(await model.vector("Kraków"))],
    scored: await model.score([["Ada", "based in", "Portugal's capital"]]),
    tails: await model.predict({ head: "Ada", relation: "member of" }, { top: 3 }),
    heads: pairs(await model.predict({ relation: "based in", tail: "Oslo" }, { top: 3 })),
    neighbors: pairs(await model.neighbors("Lisbon", { top: 3 })),
  };
}

async function ofVectors(path) {
  const vectors = await loadVectors(path);
  return {
    size: vectors.size,
    vector: [...(await vectors.vector(":Venus"))],
    embedded: [...(await vectors.embed("the liquid metal"))],
    neighbors: pairs(await vectors.neighbors("planet", { top: 3, kind: "entity" })),
    phrase: await (await createLinker(vectors)).lookUp("Mercury"),
  };
}

export function answersOf(folder, name) {
  return (MODELS.includes(name) ? ofModel : ofVectors)(join(folder, `${name}.safetensors`));
}
