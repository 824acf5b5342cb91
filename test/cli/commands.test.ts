// The command line, run as a process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { temporaryName } from "../../src/node/writing.js";
import { describe, evaluate, readGraph, train } from "../../src/node/index.js";
import { bytesOf, digest, digestOf, graph, kept, withheld } from "../train/fixtures.js";
import { start } from "./process.js";

const tsv = (facts) => facts.map((fact) => `${fact.join("\t")}\n`).join("");
const model = await train(graph, { dim: 8, updates: 5000 });
const stored = await bytesOf(model);
const replaced = (from, to) => Buffer.from(stored.toString("latin1").replace(from, to), "latin1");

const FILES = {
  "facts.tsv": tsv(kept),
  "test.tsv": tsv([...withheld, ["p1", "knows", "stranger"]]),
  "empty.tsv": "",
  "short.tsv": "a\tr\tb\nc\tr\nd\tr\te\n",
  "cut.tsv.gz": gzipSync(tsv(kept)).subarray(0, -20),
  "wide.tsv": tsv(Array.from({ length: 40 }, (_, at) => ["a", `r${at}`, "b"])),
  "settings.json": '{ "dim": 8 }',
  model: stored,
  "model.checkpoint": stored,
  "cut.model": stored.subarray(0, -100),
  "altered.model": stored.map((byte, at) => (at === stored.length >> 1 ? ~byte : byte)),
  "foreign.model": replaced('"format":"kbvec"', '"format":"torch"'),
  "newer.model": replaced('"version":"1"', '"version":"9"'),
};

const root = mkdtempSync(join(tmpdir(), "kbvec-"));
afterAll(() => rmSync(root, { recursive: true }));
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(root, name), content);

async function json(words, input) {
  const { status, stdout, stderr } = await start(root, `${words} --json`, input).ended;
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** A folder of a test's own, beside the files. */
function subfolder(name) {
  mkdirSync(join(root, name));
  onTestFinished(() => rmSync(join(root, name), { recursive: true }));
  return join(root, name);
}

test("train writes the library's bytes, to a file or through pipes", async () => {
  const folder = subfolder("trained");
  const summary = await json("train facts.tsv -o trained/model --dim 8 --updates 5000");
  expect(summary).toMatchObject({ updates: 5000, seconds: expect.any(Number) });
  const piped = await start(folder, "train - -o - --settings model --kernels scalar", gzipSync(tsv(kept))).ended;
  expect([readFileSync(join(folder, "model")), piped.bytes].map(digest)).toEqual([digest(stored), digest(stored)]);
  expect(readdirSync(folder)).toEqual(["model"]);
});

test("a model in its graph's folder is replaced, and filters may name relations that --valid lacks", async () => {
  const folder = subfolder("filtered");
  writeFileSync(join(folder, "train.tsv"), FILES["facts.tsv"]);
  writeFileSync(join(folder, "model"), stored);
  const valid = tsv(withheld.filter(([, relation]) => relation === "knows"));
  const summary = await json(
    "train filtered -o filtered/model --dim 2 --updates 10 --drop-relations likes --valid -",
    valid,
  );
  expect(summary.validationMrr).toBeGreaterThan(0);
});

test("info, evaluate and bench print one JSON value", async () => {
  const sizes = { entities: 168, relations: 2, triples: kept.length };
  expect(await json("info -", tsv([...kept, kept[0]]))).toMatchObject(sizes);
  expect(await json("info model")).toMatchObject({ ...sizes, settings: { dim: 8 } });
  const figures = await json("evaluate model test.tsv");
  expect(figures).toMatchObject({
    protocol: "filtered",
    queries: 2 * withheld.length,
    skipped: 2,
    head: { skipped: 1 },
  });
  expect(figures).toEqual(await evaluate(model, await readGraph(join(root, "test.tsv"))));
  const rates = { simd: expect.any(Number), scalar: expect.any(Number) };
  expect(await json("bench --only scaleValues --dim 8 --seconds 0.001")).toMatchObject([
    { kernel: "scaleValues", rates },
  ]);
});

test("a model may come through a pipe, or compressed", async () => {
  expect(await json("info -", stored)).toEqual(await json("info model"));
  expect(await json("predict - --head p1 --relation knows", gzipSync(stored))).toEqual(
    await model.predict({ head: "p1", relation: "knows" }),
  );
  expect((await start(root, "info -", FILES["short.tsv"]).ended).stderr).toMatch(/^<stdin>:2: /);
});

test("predict reads its queries by --delimiter and --columns", async () => {
  const words = "predict model --queries - --delimiter | --columns who,did,what";
  expect(await json(words, "did|who|what\nknows|p1|?\n")).toMatchObject([{ head: "p1", relation: "knows" }]);
});

test("info reads word2vec and GloVe files, and tells them from graphs of numbers", async () => {
  const exported = async (format) => (await start(root, `export model --format ${format} -o -`).ended).bytes;
  const lines = await exported("word2vec");
  for (const bytes of [lines, gzipSync(await exported("word2vec-binary")), lines.subarray(lines.indexOf("\n") + 1)]) {
    expect(await describe(bytes)).toMatchObject({ kind: "vectors", labels: 168, dim: 8 });
  }
  expect(await json("info -", "0.1\t0.2\t0.3\n1\t2\t3\n")).toMatchObject({ kind: "graph", triples: 2 });
});

test.each(["discover model --top 5000", "export model --format word2vec -o -", "train --help"])(
  "%s ends quietly when its reader has had enough",
  async (words) => {
    const child = spawn(process.execPath, [resolve("dist/cli.js"), ...words.split(" ")], { cwd: root });
    child.stdout.destroy();
    const [[status], stderr] = await Promise.all([once(child, "close"), text(child.stderr)]);
    expect([status, stderr]).toEqual([0, expect.not.stringMatching(/EPIPE|error|cannot/i)]);
  },
);

test("accumulate writes nothing but the vectors to standard output", async () => {
  const { bytes } = await start(root, "accumulate --graph test.tsv -o - --dim 4 --threads 1").ended;
  expect(await describe(bytes)).toMatchObject({ kind: "vectors", dim: 4 });
});

test("evaluate refuses to filter by a lean model alone, which would count its training facts as wrong", async () => {
  const lean = await bytesOf(model, { lean: true });
  const refused = await start(root, "evaluate - test.tsv", lean).ended;
  expect(refused).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/lean model.*--known/) });
  expect((await json("evaluate - test.tsv --known facts.tsv", lean)).mrr).toBe(
    (await json("evaluate model test.tsv")).mrr,
  );
});

test("tune's filters may name relations that --valid lacks", async () => {
  const valid = tsv(withheld.filter(([, relation]) => relation === "knows"));
  const words = "tune facts.tsv --time 0.05 --model transe --threads 1 --drop-relations likes --valid -";
  expect((await json(words, valid)).validationMrr).toBeGreaterThan(0);
});

test.concurrent.for([
  ["train missing.tsv -o model", 1, /^missing\.tsv: no such file/],
  ["train empty.tsv -o model", 1, /^empty\.tsv: /],
  ["train short.tsv -o model", 1, /^short\.tsv:2: expected 3 columns.*--skip-bad-lines/],
  ["train cut.tsv.gz -o model --skip-bad-lines", 1, /^cut\.tsv\.gz: the gzip file ends early/],
  ["train model -o new", 1, /^model: this holds a model or vectors/],
  ["split facts.tsv -o new --test-size -1", 2, /^--test-size must be/],
  ["train facts.tsv -o - --json", 2, /^--json needs standard output to itself/],
  ["demo --time -1", 2, /^--time must be/],
  ["train facts.tsv -o nowhere/model", 1, /^nowhere\/model: cannot write/],
  ["train wide.tsv -o new --dim 4096", 1, /needs \d+\.\d GiB of memory.*--dim/],
  ["train facts.tsv -o cut.model --model complex --rate 1000", 1, /^Training diverged.*--rate/],
  ["train facts.tsv -o model --resume", 1, /^model\.checkpoint: this is not a checkpoint/],
  ["train facts.tsv -o model --dim 0", 2, /^--dim must be a whole number from 1/],
  ["train facts.tsv -o model --time soon", 2, /--time.*must be a number.* See kbvec train --help/],
  ["train facts.tsv -o facts.tsv", 2, /would replace the input/],
  ["train facts.tsv --settings settings.json -o settings.json", 2, /would replace the input/],
  ["refine model --graph facts.tsv --columns a,b,c -o new", 1, /^facts\.tsv:1: no header names the columns/],
  ["accumulate --graph facts.tsv -o facts.tsv", 2, /would replace the input/],
  ["accumulate short.tsv --corpus-format text -o short.tsv", 2, /would replace the input/],
  ["accumulate --graph facts.tsv -o new --min-count 0", 2, /^--min-count must be/],
  ["predict model --head p1 --relation knows --threads 0", 2, /^--threads must be/],
  ["predict model --head p1000 --relation knows", 1, /"p1000".*Did you mean.*"p100"/],
  ["evaluate cut.model test.tsv", 1, /^cut\.model: the file is cut short/],
  ["info altered.model", 1, /^altered\.model: the file is damaged.*checksum/],
  ["info foreign.model", 1, /^foreign\.model: .*not one that kbvec wrote/],
  ["neighbors newer.model p1", 1, /^newer\.model: a newer kbvec/],
  ["evaluate facts.tsv test.tsv", 1, /^facts\.tsv: this is not a kbvec file/],
])("%s says why not in one line, and changes no file", async ([words, status, cause], { expect }) => {
  const result = await start(root, words).ended;
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(cause) });
  expect(result.stderr).toMatch(/^.+\n$/);
  const names = readdirSync(root).filter((name) => !name.endsWith(".tmp"));
  const contents = Object.fromEntries(names.map((name) => [name, digest(readFileSync(join(root, name)))]));
  expect(contents).toEqual(Object.fromEntries(Object.entries(FILES).map(([name, content]) => [name, digest(content)])));
});

/** Starts a run, and returns once it has written a checkpoint. */
async function startRun(folder, words) {
  const run = start(folder, `train ../facts.tsv -o model --dim 8 --checkpoint-every 0.000001 ${words}`);
  onTestFinished(() => run.child.kill("SIGKILL"));
  await vi.waitUntil(() => existsSync(join(folder, "model.checkpoint")), { timeout: 50_000, interval: 2 });
  return run;
}

test("Ctrl-C keeps the best model so far", async () => {
  const { child, ended } = await startRun(subfolder("stopped"), "--updates 1e12 --threads 2 --json");
  child.kill("SIGINT");
  const { status, stdout, stderr } = await ended;
  expect([status, JSON.parse(stdout).stopped, stderr]).toEqual([
    0,
    true,
    expect.stringContaining("keeping the best model"),
  ]);
  expect(await json("info stopped/model")).toMatchObject({ triples: kept.length });
});

test("a killed run leaves the earlier model whole, and resumes to the bytes of an unbroken one", async () => {
  const folder = subfolder("killed");
  writeFileSync(join(folder, "model"), stored);
  const { child, ended } = await startRun(folder, "--updates 40000 --kernels scalar");
  child.kill("SIGKILL");
  expect([(await ended).status, digest(readFileSync(join(folder, "model")))]).toEqual(["SIGKILL", digest(stored)]);

  // As if it had died while it wrote each of the two.
  for (const name of ["model", "model.checkpoint"]) {
    writeFileSync(join(folder, temporaryName(name).replace(`.${process.pid}-`, `.${child.pid}-`)), "half");
  }
  const { stderr } = await start(folder, "train ../facts.tsv -o model --dim 8 --updates 40000 --resume").ended;
  expect(stderr).toMatch(/^Resuming from model\.checkpoint/);
  expect(digest(readFileSync(join(folder, "model")))).toBe(
    await digestOf(await train(graph, { dim: 8, updates: 40_000 })),
  );
  expect(readdirSync(folder)).toEqual(["model"]);
});
