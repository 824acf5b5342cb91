// Times queries, files and assessments: node bench/vectors.js DATA [neighbors] [files] [assess]
// DATA holds text/analogies/. The vectors are generated, in clusters, as learnt ones lie.
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assess, createVectors, exportVectors, loadVectors } from "../dist/index.js";

const [data, ...wanted] = process.argv.slice(2);
if (!data) throw new Error("Usage: node bench/vectors.js DATA [neighbors] [files] [assess]");

const CLUSTERS = 1000;

/** Each row is its cluster's centre plus noise of the same size. Noise is a window on one long random run. */
function generate(labels, dim, options) {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const run = Float32Array.from({ length: 2 ** 23 }, () => (uniform() + uniform() + uniform() - 1.5) / 10);
  const rows = new Float32Array(labels.length * dim);
  const entries = labels.map((label, id) => {
    const [centre, noise] = [Math.floor(uniform() * CLUSTERS) * dim, Math.floor(uniform() * (run.length - dim))];
    for (let at = 0; at < dim; at++) rows[id * dim + at] = run[centre + at] + run[noise + at];
    return [label, rows.subarray(id * dim, (id + 1) * dim)];
  });
  return createVectors(entries, options);
}

const numbered = (count) => Array.from({ length: count }, (_, id) => `label_${id}`);

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const report = (work, time, detail = "") =>
  console.log(`${work.padEnd(52)}${time.toFixed(1).padStart(9)} ms  ${detail}`);

const PARTS = {
  async neighbors() {
    for (const [dim, metric] of [
      [64, "l1"],
      [300, "cosine"],
    ]) {
      const vectors = await generate(numbered(1e6), dim, { metric });
      const times = [];
      for (let id = 0; id < 23; id++) times.push(await milliseconds(() => vectors.neighbors(`label_${id * 1000}`)));
      const work = `top 10 of 1,000,000 x ${dim}, ${metric}`;
      report(`${work}: first query`, times[0]);
      report(`${work}: second`, times[1], "makes the sketch");
      report(`${work}: later`, times.slice(2).sort((a, b) => a - b)[10], "median of 21");
    }
    const vectors = await generate(numbered(41_000), 48, { threads: 1 });
    const queries = numbered(10_000);
    const rate = (time) => `${Math.round(1e7 / time)} a second`;
    const singly = await milliseconds(async () => {
      for (const query of queries) await vectors.neighbors(query);
    });
    report("10,000 queries of 41,000 x 48, one by one", singly, rate(singly));
    const batched = await milliseconds(() => vectors.neighborsOfEach(queries));
    report("10,000 queries of 41,000 x 48, in a batch", batched, `${rate(batched)}, one thread`);
  },

  async files() {
    const vectors = await generate(numbered(100_000), 300);
    const folder = mkdtempSync(join(tmpdir(), "kbvec-bench-"));
    try {
      for (const format of ["safetensors", "word2vec", "word2vec-binary", "npy", "parquet", "projector"]) {
        const path = join(folder, format);
        const write = () => (format === "safetensors" ? vectors.save(path) : exportVectors(vectors, path, { format }));
        report(
          `write 100,000 x 300, ${format}`,
          await milliseconds(write),
          `${Math.round(statSync(path).size / 1e6)} MB`,
        );
        if (/^(safetensors|word2vec)/.test(format))
          report(`read ${format}`, await milliseconds(() => loadVectors(path)));
        rmSync(path);
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
  },

  /** The vectors hold every word of both sets, so every question is asked. */
  async assess() {
    const [google, bats] = ["questions-words.txt", "bats-3.0"].map((name) => join(data, "text/analogies", name));
    const paths = readdirSync(bats, { recursive: true }).filter((name) => name.endsWith(".txt"));
    const text = [google, ...paths.map((name) => join(bats, name))]
      .map((path) => readFileSync(path, "utf8"))
      .join("\n");
    const words = new Set(text.toLowerCase().match(/[^\s/:]+/g));
    const vectors = await generate([...words, ...numbered(100_000 - words.size)], 300);
    for (const [name, path] of Object.entries({ Google: google, BATS: bats })) {
      let result;
      const time = await milliseconds(async () => (result = await assess(vectors, "analogy", path)));
      report(`${name} analogies among 100,000 x 300`, time, `${result.covered} questions`);
    }
  },
};

for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) await PARTS[name]();
