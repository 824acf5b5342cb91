// Writes a small file of each kind, with its answers, for a new format version: node test/stored/make.js VERSION
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { accumulate, readGraph, train } from "../../dist/index.js";
import { answersOf, CHECKPOINTED, MODELS, VECTORS } from "./answers.js";
import { firstCheckpoint } from "./checkpoint.js";

const folder = join("test", "stored", "fixtures", process.argv[2]);
const pathOf = (name) => join(folder, `${name}.safetensors`);
// This fails for a version that has its files, which must stay as they were released.
mkdirSync(dirname(folder), { recursive: true });
mkdirSync(folder);

const rows = readFileSync("examples/spreadsheet/staff.csv", "utf8").trim().split("\n").slice(1, 70);
const [facts, valid] = [rows.slice(0, -2), rows.slice(-2)].map((lines) => new Blob([lines.join("\n")]));
const graph = await readGraph({ train: facts, valid }, { names: new Blob(["Lisbon\tPortugal's capital\n"]) });
for (const name of MODELS) {
  const lean = name === "lean";
  await (await train(graph, { model: lean ? "se" : name, dim: 4, epochs: 50 })).save(pathOf(name), { lean });
}
for (const method of VECTORS) {
  const types = new Blob(["Venus\tPlanet\nEarth\tPlanet\nGold\tMetal\n"]);
  const options = { method, dim: 8, minCount: 2, graph: [["Venus", "orbits", "Sun"]], types };
  await (await accumulate("examples/news/wiki.xml", options)).save(pathOf(method));
}

const [source, output] = [join(folder, "facts.csv"), join(folder, "run")];
writeFileSync(source, `${rows.join("\n")}\n`);
writeFileSync(pathOf("checkpoint"), await firstCheckpoint(source, { ...CHECKPOINTED, output }));
rmSync(`${output}.checkpoint`);

const answers = {};
for (const name of [...MODELS, ...VECTORS]) answers[name] = await answersOf(folder, name);
writeFileSync(join(folder, "answers.json"), `${JSON.stringify(answers)}\n`);
