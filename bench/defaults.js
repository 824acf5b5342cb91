// Every model under its default settings: node bench/defaults.js <folder of splits>...
// No clock decides a default run, so these figures are the same on any machine.
import { basename } from "node:path";
import { evaluate, readGraph, train } from "../dist/index.js";
import { markdown } from "./table.js";

const MODELS = ["se", "transe", "rotate", "complex"];

const rows = [];
for (const folder of process.argv.slice(2)) {
  const graph = await readGraph(folder);
  const cells = [];
  for (const model of MODELS) {
    const { mrr, hits10 } = await evaluate(await train(graph, { model }), graph);
    cells.push(`${mrr.toFixed(3)} / ${hits10.toFixed(3)}`);
  }
  rows.push([basename(folder), ...cells]);
}
console.log(markdown([["filtered test MRR / Hits@10", ...MODELS], ...rows]));
