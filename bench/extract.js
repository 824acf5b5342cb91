// Measures extraction against a treebank, or prints what "people" do in extracted facts (the paper's Table 7).
//   node bench/extract.js treebank en_ewt-ud-dev.conllu.gz
//   node bench/extract.js table extracted.tsv [THREADS]
import { extract, readGraph, readRows, train } from "../dist/index.js";
import { readTreebank, states } from "./treebank.js";

async function treebank(path) {
  const sentences = readTreebank(path);
  const found = sentences.map(() => []);
  const documents = sentences.map(({ text }, at) => ({ title: String(at), text }));
  for await (const fact of extract(documents, { verbs: "all" })) found[fact.title].push(fact);
  const rows = ["held-out", "tuning", "both"].flatMap((half) =>
    ["enhanced", "basic"].map((arcs) => {
      const row = { half, arcs, sentences: 0, extracted: 0, right: 0, gold: 0, recalled: 0 };
      sentences.forEach((sentence, at) => {
        if (half !== "both" && sentence.half !== half) return;
        const gold = sentence[arcs];
        row.sentences++;
        row.extracted += found[at].length;
        row.right += found[at].filter((fact) => gold.some((arc) => states(fact, arc))).length;
        row.gold += gold.length;
        row.recalled += gold.filter((arc) => found[at].some((fact) => states(fact, arc))).length;
      });
      return {
        ...row,
        precision: (row.right / row.extracted).toFixed(3),
        recall: (row.recalled / row.gold).toFixed(3),
      };
    }),
  );
  console.table(rows);
}

async function table(path, threads) {
  const counts = new Map();
  const { relations, triples } = await readRows(path);
  triples.forEach((id, at) => at % 3 === 1 && counts.set(id, (counts.get(id) ?? 0) + 1));
  const keepRelations = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 100)
    .map(([id]) => relations.at(id));
  const graph = await readGraph(path, { keepRelations, minEntityFacts: 3 });
  const model = await train(graph, { epochs: 8, threads: threads && Number(threads) });
  console.log(`${model.facts.length / 3} facts, ${model.entities.size} entities, ${model.relations.size} verbs`);
  for (const relation of ["build", "destroy", "win", "suffer"]) {
    for (const [name, options] of Object.entries({ density: { density: true }, novel: { novel: true } })) {
      const answers = await model.predict({ head: "people", relation }, { top: 5, ...options });
      console.log(relation, name, answers.map(({ label, known }) => (known ? label : `${label}*`)).join(", "));
    }
  }
}

const [task, ...rest] = process.argv.slice(2);
await { treebank, table }[task](...rest);
