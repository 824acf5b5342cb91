// Completes a graph from a spreadsheet's export, and reviews its doubtful facts: node main.js [FACTS]
// In staff.csv, which is invented, three people have no office, and one has the wrong one.
import { discover, readGraph, train } from "kbvec";

const graph = await readGraph(process.argv[2] ?? new URL("staff.csv", import.meta.url));
const model = await train(graph);

const show = ({ head, relation, tail }) => console.log(`  ${head} | ${relation} | ${tail}`);
console.log("Likely to be missing:");
(await discover(model, { top: 3 })).forEach(show);
console.log("Worth a second look:");
(await discover(model, { top: 3, doubtful: true })).forEach(show);
