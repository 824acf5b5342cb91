// Times reading, from file to graph: node bench/reading.js SCRATCH [case...]
// The inputs are generated in SCRATCH and kept for the next run. Each case runs in a process of its own.
import { execFileSync } from "node:child_process";
import { createReadStream, existsSync, mkdirSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Parser } from "n3";
import { auditGraph, readGraph, splitGraph, writeGraph, writeSplits } from "../dist/index.js";

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { child: { type: "boolean" } } });
const [scratch, ...wanted] = positionals;

/** Uniformly random facts, five an entity, over 200 relations: the worst case for the processor's caches. */
function* randomTriples(count, prefix) {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  for (let made = 0; made < count; made++) {
    yield [
      `${prefix}entity_${below(count / 5)}`,
      `${prefix}relation_${below(200)}`,
      `${prefix}entity_${below(count / 5)}`,
    ];
  }
}

async function generate(name, count) {
  const path = join(scratch, name);
  if (existsSync(path)) return;
  const [, plain, codec] = /^(.*?)(?:\.(bz2|zst))?$/.exec(name);
  if (codec) {
    await generate(plain, count);
    execFileSync(codec === "bz2" ? "bzip2" : "zstd", ["-kq", join(scratch, plain)]);
    return;
  }
  const partial = join(scratch, `partial-${name}`);
  await writeGraph(
    await readGraph(randomTriples(count, name.includes(".nt") ? "http://example.org/resource/" : "")),
    partial,
  );
  await rename(partial, path);
}

function parseBare(path) {
  return new Promise((resolve, reject) => {
    new Parser({ format: "N-Triples" }).parse(createReadStream(path), (error, quad) =>
      error ? reject(error) : quad || resolve(),
    );
  });
}

async function split(path) {
  const folder = join(scratch, "splits");
  rmSync(folder, { recursive: true, force: true });
  const graph = await splitGraph(path);
  await writeSplits(graph, folder);
  await auditGraph(graph);
}

const CASES = {
  tsv: { file: "1m.tsv", facts: 1e6 },
  gzip: { file: "1m.tsv.gz", facts: 1e6 },
  zstd: { file: "1m.tsv.zst", facts: 1e6 },
  bzip2: { file: "1m.tsv.bz2", facts: 1e6 },
  jsonl: { file: "1m.jsonl", facts: 1e6 },
  ntriples: { file: "1m.nt", facts: 1e6 },
  "n3-alone": { file: "1m.nt", facts: 1e6, run: parseBare },
  "tsv-10m": { file: "10m.tsv", facts: 1e7 },
  "split-10m": { file: "10m.tsv", facts: 1e7, run: split },
};

if (!scratch || wanted.some((name) => !CASES[name])) {
  console.error(`Usage: node bench/reading.js SCRATCH [${Object.keys(CASES).join(" ")}]`);
  process.exit(2);
}
mkdirSync(scratch, { recursive: true });
for (const name of wanted.length > 0 ? wanted : Object.keys(CASES)) {
  const { file, facts, run = readGraph } = CASES[name];
  if (!flags.child) {
    await generate(file, facts);
    execFileSync(process.execPath, [process.argv[1], scratch, name, "--child"], { stdio: "inherit" });
    continue;
  }
  const start = performance.now();
  await run(join(scratch, file));
  const seconds = (performance.now() - start) / 1000;
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${name.padEnd(10)} ${seconds.toFixed(2)} s  ${Math.round(facts / seconds / 1000)} thousand facts/s  ${peak} MiB at peak`,
  );
}
