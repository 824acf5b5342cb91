import { readGraph, train } from "kbvec";

const graph = await readGraph([
  ["Paris", "capital of", "France"],
  ["Rome", "capital of", "Italy"],
]);
const model = await train(graph, { epochs: 200 });
const [best] = await model.predict({ head: "Rome", relation: "capital of" });
document.querySelector("output").textContent = best.label;
