import { existsSync, globSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LimitError } from "../../src/core/errors.js";
import { accumulate } from "../../src/indexing/accumulate.js";
import { budgetOf, fittingPartitions, widthOf } from "../../src/indexing/budget.js";
import { accumulationJob } from "../../src/indexing/disk-job.js";
import { Partitioning } from "../../src/indexing/partitioning.js";
import { resolveSettings } from "../../src/indexing/settings.js";
import { exportVectors, loadVectors, readGraph } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { unreliableCluster } from "../jobs/fixtures.js";
import { digest, digestOf, scratchFolder } from "../train/fixtures.js";
import { topicalCorpus } from "./fixtures.js";

/** Under this budget a band has 1,024 labels, so the corpus has four, and more with its sides. */
const SMALL = { dim: 10, window: 2, minCount: 1, memory: 16, threads: 1 };
const pages = topicalCorpus({ documents: 80, words: 1500 });
const run = (options, on = platform) => accumulate(on, pages, { ...SMALL, ...options });

test.each([1, 63, 128, 129, 1000])("each of %i labels has a row of its own in one partition", (labels) => {
  const parts = new Partitioning(labels, 128, 3);
  const places = Array.from({ length: labels }, (_, id) => [parts.partitionOf(parts.bandOf(id)), parts.rowOf(id)]);
  expect(new Set(places.map(String)).size).toBe(labels);
  expect(new Set(places.map(([partition]) => partition)).size).toBe(parts.count);
  expect(places.filter(([partition, row]) => row >= Math.min(parts.rowsOf(partition), parts.rowsOf(0)))).toEqual([]);
});

test.each([
  [300, 4096],
  [2048, 4096],
  [64, 2 ** 20],
])("at %i dimensions and %i MiB, a partition fits the budget and WebAssembly", (dim, memory) => {
  const settings = resolveSettings({ dim, memory });
  expect(fittingPartitions(settings, 100_000)).toBe(1);
  const parts = new Partitioning(1e7, budgetOf(settings).bandLabels, fittingPartitions(settings, 1e7));
  expect(6 * widthOf(settings) * parts.rowsOf(0)).toBeLessThan(Math.min(2 ** 19 * memory, 3.5 * 2 ** 30));
});

test.each(["plain", "weighted", "reflective"])("%s gives the same bytes in any count of partitions", async (method) => {
  const facts = pages.slice(1).map(({ title }, at) => [title, `p${at % 3}`, pages[at].title]);
  const graph = await readGraph(facts, { names: Buffer.from("T0E0\tThe first\n") });
  const options = { method, graph, types: [["T1E1", "Band"]], minCount: method === "plain" ? 2 : 1 };
  const counts = [];
  const onReport = ({ partitions }) => counts.push(partitions);
  const whole = await digestOf(await run({ ...options, onReport }));
  for (const change of [
    { partitions: 2, threads: 2 },
    { partitions: 4, kernels: "scalar" },
  ]) {
    expect(await digestOf(await run({ ...options, ...change, onReport }))).toBe(whole);
  }
  expect(counts).toEqual([1, 2, method === "plain" ? 2 : 4]);
});

test.each([1, 3])("in %i partitions, repeated steps out of order give the bytes of a local run", async (partitions) => {
  const folder = scratchFolder();
  const output = join(folder, "vectors");
  await run({ passes: 2, partitions, output, cluster: unreliableCluster(accumulationJob) });
  expect(digest(readFileSync(output))).toBe(await digestOf(await run({ passes: 2 })));
  expect(readdirSync(folder)).toEqual(["vectors"]);
});

test("vectors that stay on disk answer and export as those in memory do", async () => {
  const folder = scratchFolder();
  const [output, first, second] = ["vectors", "first", "second"].map((name) => join(folder, name));
  await run({ method: "weighted", dim: 100, partitions: 3, output });
  const [held, stored] = await Promise.all([{}, { memory: 1 }].map((options) => loadVectors(output, options)));
  expect([held, stored].map(({ rows }) => rows instanceof Float32Array)).toEqual([true, false]);
  expect(await stored.neighbors(":T1E1", { kind: "word" })).toEqual(await held.neighbors(":T1E1", { kind: "word" }));
  await exportVectors(held, first, { format: "word2vec-binary" });
  await exportVectors(stored, second, { format: "word2vec-binary" });
  expect(digest(readFileSync(second))).toBe(digest(readFileSync(first)));
});

describe("a run that breaks off", async () => {
  const PARTED = { passes: 3, partitions: 3 };
  const whole = await digestOf(await run({ passes: 3 }));

  /** Node's platform, which calls `act` in place of writing the `nth` file of this role. */
  function breaking(role, nth, act) {
    const write = (path, chunks) =>
      path.includes(`-${role}-`) && --nth === 0 ? act(path, chunks) : platform.write(path, chunks);
    return { ...platform, write };
  }
  const fill = (path) => Promise.reject(new LimitError(`${path}: cannot write: the disk is full.`));

  async function expectToResume(options, notice) {
    const [notices, stages] = [[], new Set()];
    await run({ ...options, onNotice: (text) => notices.push(text), onProgress: ({ stage }) => stages.add(stage) });
    expect(notices.join("\n")).toMatch(notice);
    expect(stages).not.toContain("pass 1 of 3");
    expect(digest(readFileSync(options.output))).toBe(whole);
    expect(existsSync(`${options.output}.parts`)).toBe(false);
  }

  test("on a full disk says so, refuses to resume other settings, and goes on", async () => {
    const options = { ...PARTED, output: join(scratchFolder(), "vectors") };
    await expect(run(options, breaking("index", 5, fill))).rejects.toThrow(/the disk is full\. Run the command again/);
    expect(existsSync(options.output)).toBe(false);
    for (const change of [{ seed: 1 }, { weights: { links: 2 } }, { partitions: 2 }]) {
      await expect(run({ ...options, ...change, resume: true })).rejects.toThrow("other data or settings");
    }
    await expectToResume(options, /^Resuming from .*, after 4 rounds/);
  });

  test("before its counts are whole leaves nothing behind", async () => {
    const folder = scratchFolder();
    const options = { ...PARTED, output: join(folder, "vectors") };
    await expect(run(options, breaking("data", 4, fill))).rejects.toThrow("the disk is full");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("on a damaged partition names it, and goes on from the state before", async () => {
    const options = { ...PARTED, output: join(scratchFolder(), "vectors") };
    const damaging = breaking("index", 5, async (path, chunks) => {
      const bytes = Buffer.concat(Array.from(chunks, (chunk) => chunk.slice()));
      bytes[bytes.length >> 1] ^= 1;
      writeFileSync(path, bytes);
    });
    await expect(run(options, damaging)).rejects.toThrow(
      /-index-.*: the file is damaged: "index" fails its checksum\. Run the command again/,
    );
    await expectToResume(options, /Going back to an earlier state\.\nResuming from .*, after 4 rounds/);
  });

  test("with damaged counts writes them again, and keeps its passes", async () => {
    const options = { ...PARTED, output: join(scratchFolder(), "vectors") };
    await expect(run(options, breaking("index", 5, fill))).rejects.toThrow("the disk is full");
    for (const path of globSync(`${options.output}.parts/0-data-*`)) truncateSync(path, 100);
    await expectToResume(options, /written again\.\nResuming from .*, after 4 rounds/);
  });

  test("by an abort goes on with resume, even in one partition", async () => {
    const options = { passes: 3, resume: true, output: join(scratchFolder(), "vectors") };
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === "pass 3 of 3" && controller.abort(new Error("enough"));
    await expect(run({ ...options, onProgress, signal: controller.signal })).rejects.toThrow("enough");
    await expectToResume(options, /^Resuming from .*, after 5 rounds/);
  });
});

test("with no disk, as in a page, partitions are refused", async () => {
  await expect(run({ partitions: 2 }, { ...platform, disk: undefined })).rejects.toThrow("A page has no disk");
});
