import {
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError, LimitError } from "../../src/core/errors.js";
import { evaluate, readGraph, readSettings } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { chooseSettings } from "../../src/train/defaults.js";
import { choosePartitions } from "../../src/train/partitions/count.js";
import { trainingJob } from "../../src/train/partitions/job.js";
import { Partitioning } from "../../src/train/partitions/partitioning.js";
import { train } from "../../src/train/train.js";
import { unreliableCluster } from "../jobs/fixtures.js";
import { digest, digestOf, graph, kept, scratchFolder, withheld } from "./fixtures.js";

const SMALL = { dim: 10, epochs: 2, partitions: 4, threads: 1 };

describe("a partitioning", () => {
  const partitionings = fc
    .tuple(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 13 }))
    .map(([entities, count]) => new Partitioning(entities, count));
  const check = (holds) => fc.assert(fc.property(partitionings, holds), { seed: 1, numRuns: 60 });
  const range = (length) => Array.from({ length }, (_, at) => at);

  test("has every partition once in each round, and every pair once in all", () =>
    check((parts) => {
      const rounds = range(parts.rounds).map((round) =>
        range(parts.buckets).map((at) => parts.partitionsOf(round, at)),
      );
      for (const round of rounds) expect(round.flat().sort((a, b) => a - b)).toEqual(range(parts.count));
      const pairs = rounds.flat().filter((pair) => pair.length === 2);
      expect(new Set(pairs.map((pair) => String(pair.toSorted()))).size).toBe((parts.count * (parts.count - 1)) / 2);
    }));

  test("gives each entity a row of its own, and each fact a bucket with both of its ends", () =>
    check((parts) => {
      const ids = range(parts.entityCount);
      expect(new Set(ids.map((id) => `${parts.partitionOf(id)} ${parts.rowOf(id)}`)).size).toBe(ids.length);
      const isHeld = (head, tail) => {
        const round = parts.roundOf(head, tail);
        const pair = parts.partitionsOf(round, parts.bucketOf(round, head));
        const isIn = (id) => pair[Math.floor(parts.placeOf(id, pair[0]) / parts.rows)] === parts.partitionOf(id);
        return isIn(head) && isIn(tail) && pair.length === Math.min(2, parts.count);
      };
      expect(ids.every((head) => ids.every((tail) => isHeld(head, tail)))).toBe(true);
    }));
});

test("the count of partitions follows from the graph's size and the budget", () => {
  const countFor = (entityCount, options) => {
    const shape = { entityCount, relationCount: 10, factCount: 2 * entityCount };
    return choosePartitions(shape, chooseSettings(shape, {}, 1), options, true);
  };
  expect(countFor(1e6, {})).toBeUndefined();
  expect(countFor(1e6, { memory: 256 })).toBeGreaterThan(4);
  // Two partitions of 64 floats a row must fit WebAssembly's memory, whatever the budget.
  expect((2 * 1e8 * 256) / countFor(1e8, { memory: 1e6 })).toBeLessThan(2 ** 32);
});

test.each([
  ["one partition", { partitions: 1, epochs: 1 }],
  ["one partition and the paper's recipe", { partitions: 1, epochs: 1, recipe: "paper" }],
  ["five partitions", { partitions: 5, model: "complex" }],
])("with %s, steps that are repeated and out of order give the bytes of a local run", async (_, change) => {
  const folder = scratchFolder();
  const output = join(folder, "model");
  await train(platform, graph, { ...SMALL, ...change, output, cluster: unreliableCluster(trainingJob) });
  expect(digest(readFileSync(output))).toBe(await digestOf(await train(platform, graph, { ...SMALL, ...change })));
  expect(readdirSync(folder)).toEqual(["model"]);
});

test.each(["se", "transe", "rotate", "complex"])(
  "%s learns nearly as well in four partitions as in one",
  async (model) => {
    const mrrOf = async (partitions) => {
      const trained = await train(platform, graph, { model, dim: 16, epochs: 12, partitions, threads: 1 });
      expect(trained.training.updates).toBe(12 * kept.length);
      expect(trained.facts).toEqual(graph.facts);
      return (await evaluate(trained, await readGraph(withheld))).mrr;
    };
    expect(await mrrOf(4)).toBeGreaterThan(0.8 * (await mrrOf(1)));
  },
);

test("progress has a loss, never goes back, and ends whole, with validation between the rounds", async () => {
  const seen = [];
  await train(platform, graph, { ...SMALL, valid: await readGraph(withheld), onProgress: (each) => seen.push(each) });
  expect(seen.filter(({ loss, fraction }, at) => !(loss >= 0 && fraction >= (seen[at - 1]?.fraction ?? 0)))).toEqual(
    [],
  );
  expect(seen.at(-1)).toMatchObject({ stage: "done", fraction: 1, validationMrr: expect.any(Number) });
});

test("a graph with fewer entities than partitions trains", async () => {
  const tiny = await readGraph(kept.slice(0, 3));
  const model = await train(platform, tiny, { ...SMALL, partitions: 7 });
  expect(await model.predict({ head: "p0", relation: "knows" })).toHaveLength(tiny.entities.size);
});

test("entities start from given vectors in every partition", async () => {
  const rows = new Float32Array(graph.entities.size * 2).map((_, at) => (at % 2 ? 0 : at % 4 ? -1 : 1));
  const startFrom = { labels: graph.entities, dim: 2, rows };
  const model = await train(platform, graph, { dim: 8, updates: 1, rate: 1e-6, partitions: 5, startFrom });
  const firsts = Array.from(graph.entities, (_, id) => Math.round(model.weights.entities[8 * id]));
  expect(firsts).toEqual(Array.from(graph.entities, (_, id) => rows[2 * id]));
});

test.each([
  ["a budget of time", () => ({ time: 0.3 })],
  ["a stop", (stop) => ({ epochs: 50, stop: stop.signal, onProgress: ({ epochs }) => epochs > 1 && stop.abort() })],
])("a model's settings repeat a partitioned run that ended by %s", async (_, optionsOf) => {
  const output = join(scratchFolder(), "model");
  await train(platform, graph, { dim: 10, partitions: 4, threads: 1, output, ...optionsOf(new AbortController()) });
  const again = await train(platform, graph, { settings: await readSettings(output), kernels: "scalar" });
  expect(await digestOf(again)).toBe(digest(readFileSync(output)));
});

describe("a run that breaks off", async () => {
  const whole = await digestOf(await train(platform, graph, SMALL));

  /** Node's platform, which calls `act` in place of writing the ninth file of partitions. */
  function breaking(act) {
    let count = 0;
    const write = (path, chunks) =>
      path.includes("-partitions-") && ++count === 9 ? act(path, chunks) : platform.write(path, chunks);
    return { ...platform, write };
  }

  const fill = (path) => Promise.reject(new LimitError(`${path}: cannot write: the disk is full.`));

  async function brokenOff() {
    const output = join(scratchFolder(), "model");
    await expect(train(breaking(fill), graph, { ...SMALL, output })).rejects.toThrow("the disk is full");
    return output;
  }

  async function expectToResume(output, notice) {
    const notices = [];
    await train(platform, graph, { ...SMALL, output, onNotice: (text) => notices.push(text) });
    expect(notices.join("\n")).toMatch(notice);
    expect(digest(readFileSync(output))).toBe(whole);
    expect(existsSync(`${output}.parts`)).toBe(false);
  }

  test("on a full disk says so, holds only the partitions of two rounds and the best, and resumes", async () => {
    const output = join(scratchFolder(), "model");
    await expect(train(breaking(fill), graph, { ...SMALL, output })).rejects.toThrow(
      /the disk is full\. Run the command again/,
    );
    const rounds = readdirSync(`${output}.parts`).flatMap((name) => name.match(/^\d+(?=-partitions-)/) ?? []);
    expect(rounds.filter((round) => round >= 4)).toEqual(["4", "4", "5", "5"]);
    expect(new Set(rounds).size).toBeLessThanOrEqual(3);
    await expect(train(platform, graph, { ...SMALL, seed: 1, output, resume: true })).rejects.toThrow(
      "other data or settings",
    );
    await expectToResume(output, /^Resuming from .*, after 5 rounds/);
  });

  test("on a damaged partition names it, and resumes from the state before", async () => {
    const output = join(scratchFolder(), "model");
    const damaging = breaking(async (path, chunks) => {
      const bytes = Buffer.concat([...chunks].map((chunk) => chunk.slice()));
      bytes[bytes.length - 500] ^= 1;
      writeFileSync(path, bytes);
    });
    await expect(train(damaging, graph, { ...SMALL, output })).rejects.toThrow(
      /-partitions-.*: the file is damaged: "weights.*" fails its checksum\. Run the command again/,
    );
    expect(existsSync(output)).toBe(false);
    await expectToResume(output, /Resuming from .*, after 5 rounds/);
  });

  test("with damaged facts writes them again, and keeps its rounds", async () => {
    const output = await brokenOff();
    truncateSync(globSync(`${output}.parts/0-data-*`)[0], 100);
    rmSync(globSync(`${output}.parts/0-buckets-*`)[0]);
    await expectToResume(output, /written again\.\nResuming from .*, after 5 rounds/);
  });

  test("keeps its files where they may not be read", async () => {
    const output = await brokenOff();
    const refusal = "cannot read: permission denied. Check its owner and mode.";
    const open = (file) =>
      file.includes("-partitions-") ? Promise.reject(new InputError(refusal, { file })) : platform.open(file);
    await expect(train({ ...platform, open }, graph, { ...SMALL, output })).rejects.toThrow(refusal);
    await expectToResume(output, /^Resuming from .*, after 5 rounds/);
  });

  test("with no good state starts afresh, but not with resume", async () => {
    const output = await brokenOff();
    for (const path of globSync(`${output}.parts/*-partitions-*`)) truncateSync(path, 100);
    await expect(train(platform, graph, { ...SMALL, output, resume: true })).rejects.toThrow(
      /every state of this job is damaged\..* leave out --resume to start afresh\.$/,
    );
    await expectToResume(output, /cut short/);
  });

  test("with no output leaves nothing, and does not promise to resume", async () => {
    let folder;
    const full = breaking((path) => ((folder = dirname(path)), fill(path)));
    await expect(train(full, graph, SMALL)).rejects.toThrow(
      /the disk is full\. With no output file.* cannot resume\.$/,
    );
    expect(existsSync(folder)).toBe(false);
  });

  test("never does so for a second run on its output, which is refused", async () => {
    const output = join(scratchFolder(), "model");
    const intruded = breaking(async (path, chunks) => {
      await expect(train(platform, graph, { ...SMALL, seed: 1, output })).rejects.toThrow("another command is writing");
      return platform.write(path, chunks);
    });
    await train(intruded, graph, { ...SMALL, output });
    expect(digest(readFileSync(output))).toBe(whole);
  });

  test("by a stop keeps a model, and goes on to the same bytes", async () => {
    const output = join(scratchFolder(), "model");
    const stop = new AbortController();
    const onProgress = ({ epochs }) => epochs > 1 && stop.abort();
    expect((await train(platform, graph, { ...SMALL, output, stop: stop.signal, onProgress })).training.stopped).toBe(
      true,
    );
    await expectToResume(output, /^Resuming from/);
  });
});

test("files of the user's in the job's folder are left alone", async () => {
  const output = join(scratchFolder(), "model");
  mkdirSync(`${output}.parts`);
  writeFileSync(join(`${output}.parts`, "1-notes.txt"), "mine");
  await train(platform, graph, { ...SMALL, epochs: 1, output });
  expect(readdirSync(`${output}.parts`)).toEqual(["1-notes.txt"]);
});
