// Times files and assessments: node bench/vectors.js DATA [files] [assess]
// DATA holds text/analogies/.
import { mkdtempDisposableSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assess, exportVectors, loadVectors } from "../dist/index.js";
import { generate, milliseconds, numbered } from "./clusters.js";

const [data, ...wanted] = process.argv.slice(2);
if (!data) throw new Error("Usage: node bench/vectors.js DATA [files] [assess]");

const report = (work, time, detail = "") =>
  console.log(`${work.padEnd(52)}${time.toFixed(1).padStart(9)} ms  ${detail}`);

const PARTS = {
  async files() {
    const vectors = await generate(numbered(100_000), 300);
    using folder = mkdtempDisposableSync(join(tmpdir(), "kbvec-bench-"));
    for (const format of ["safetensors", "word2vec", "word2vec-binary", "npy", "parquet", "projector"]) {
      const path = join(folder.path, format);
      const write = () => (format === "safetensors" ? vectors.save(path) : exportVectors(vectors, path, { format }));
      report(
        `write 100,000 x 300, ${format}`,
        await milliseconds(write),
        `${Math.round(statSync(path).size / 1e6)} MB`,
      );
      if (/^(safetensors|word2vec)/.test(format)) report(`read ${format}`, await milliseconds(() => loadVectors(path)));
      rmSync(path);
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
