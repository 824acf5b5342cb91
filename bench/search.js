// Exact search, beside faiss and among a million rows: node bench/search.js [batches] [million]
// KBVEC_PYTHON names a Python that has faiss.
import { availableParallelism } from "node:os";
import { evaluate, exportVectors, readGraph, train } from "../dist/index.js";
import { generate, milliseconds, numbered } from "./clusters.js";
import { peer, temporary } from "./commands.js";

const [ROWS, DIM, QUERIES, TOP, REPEATS] = [41_000, 48, 6000, 10, 2];
const RELATIONS = 11;

async function bestSeconds(work) {
  const times = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await milliseconds(work));
  return Math.min(...times) / 1000;
}

/** A model that has learnt next to nothing ranks answers among the crowd, where most scores must be computed again. */
async function rankings(labels) {
  const fact = (at, step) => [labels[at % ROWS], `r${at % RELATIONS}`, labels[(at * step + 1) % ROWS]];
  const facts = await readGraph(Array.from({ length: 2 * ROWS }, (_, at) => fact(at, 7919)));
  const test = await readGraph(Array.from({ length: QUERIES / 2 }, (_, at) => fact(at, 104_729)));
  const works = {};
  for (const name of ["transe", "se"]) {
    const model = await train(facts, { model: name, dim: DIM, updates: 2000, threads: 1 });
    works[`filtered ranking, ${name}`] = (threads) => evaluate(model, test, { threads });
  }
  return works;
}

const PARTS = {
  async batches() {
    const labels = numbered(ROWS);
    const ranked = await rankings(labels);
    const rows = [];
    for (const threads of new Set([1, availableParallelism()])) {
      const vectors = await generate(labels, DIM, { metric: "l1", threads });
      const path = temporary(`rows-${threads}.npy`);
      await exportVectors(vectors, path, { format: "npy" });
      // faiss finds each query's own row too.
      const faiss = peer("faiss_search.py", path, QUERIES, TOP + 1, threads, REPEATS);
      const add = (work, seconds) =>
        rows.push({
          work,
          threads,
          "queries a second": Math.round(QUERIES / seconds),
          "times faiss": +(faiss.seconds / seconds).toFixed(1),
        });
      add(`faiss ${faiss.version}, L1 top ${TOP}`, faiss.seconds);
      let found;
      add(
        `L1 top ${TOP}`,
        await bestSeconds(async () => (found = await vectors.neighborsOfEach(labels.slice(0, QUERIES)))),
      );
      for (const [work, run] of Object.entries(ranked)) add(work, await bestSeconds(() => run(threads)));
      const agreed = found.filter((list, at) =>
        list.every(({ label }) => faiss.ids[at].some((id) => labels[id] === label)),
      );
      console.log(`Threads ${threads}: ${agreed.length} of ${QUERIES} lists of neighbours are faiss's.`);
    }
    console.log(`${QUERIES} queries against ${ROWS} × ${DIM}, best of ${REPEATS}. The target is 3 times faiss.`);
    console.table(rows);
  },

  async million() {
    const rows = [];
    for (const [dim, metric] of [
      [64, "l1"],
      [300, "cosine"],
    ]) {
      const vectors = await generate(numbered(1e6), dim, { metric });
      const times = [];
      for (let id = 0; id < 23; id++)
        times.push(+(await milliseconds(() => vectors.neighbors(`label_${id * 1000}`))).toFixed(1));
      const [first, second, ...later] = times;
      rows.push({ dim, metric, first, second, "later, median": later.sort((a, b) => a - b)[10] });
    }
    console.log(`Milliseconds for the exact top ${TOP} of a million, on one thread. The target is 50.`);
    console.table(rows);
  },
};

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) await PARTS[name]();
