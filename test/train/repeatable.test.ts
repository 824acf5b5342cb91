// Same seed, same bytes.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readGraph, readSettings } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { FastRecipe } from "../../src/train/fast.js";
import { evenEnds } from "../../src/train/schedule.js";
import { train } from "../../src/train/train.js";
import { digest, digestOf, graph, kept, MODELS, scratchFolder, watchedPlatform, withheld } from "./fixtures.js";

const SMALL = { dim: 10, updates: 6000, threads: 1 };

test.each([...MODELS.map((model) => [model, "fast"]), ["se", "paper"]])(
  "%s by the %s recipe has the same bytes on both builds and on any number of threads",
  async (model, recipe) => {
    // A large budget is worth several threads, and the schedule then cuts it short.
    const settings = {
      updates: 1e9,
      schedule: { ends: evenEnds(3000) },
      batch: 16,
      round: 5,
      negatives: 32,
      dropout: 0.1,
    };
    const options = { model, recipe, dim: 10, settings, valid: await readGraph(withheld.slice(0, 30)) };
    const watched = watchedPlatform();
    const digests = [];
    for (const [kernels, threads] of [["simd", 1], ["scalar", 1], model === "se" ? ["simd", 3] : ["scalar", 2]]) {
      digests.push(await digestOf(await train(watched, graph, { ...options, kernels, threads })));
    }
    expect(new Set(digests).size).toBe(1);
    expect(watched.workers.length).toBe(recipe === "paper" ? 0 : model === "se" ? 3 : 2);
    expect(watched.workers.every(({ stopped }) => stopped)).toBe(true);
  },
);

test("another seed gives other weights", async () => {
  const [first, second] = await Promise.all([0, 1].map((seed) => train(platform, graph, { ...SMALL, seed })));
  expect(first.weights.entities).not.toEqual(second.weights.entities);
});

test.each([
  ["a budget of time", () => ({ time: 0.15 })],
  ["a budget of time, by the paper's recipe", () => ({ time: 0.1, recipe: "paper" })],
  [
    "a stop",
    (stop) => ({ updates: 1e6, stop: stop.signal, onProgress: ({ updates }) => updates > 2000 && stop.abort() }),
  ],
  ["time and a stop", (stop) => ({ time: 100, stop: stop.signal, onProgress: () => stop.abort() })],
])("a model's settings repeat a run that ended by %s", async (_, optionsOf) => {
  const output = join(scratchFolder(), "model");
  await train(platform, graph, { dim: 10, threads: 1, output, ...optionsOf(new AbortController()) });
  const again = await train(platform, graph, { settings: await readSettings(output), threads: 1 });
  expect(await digestOf(again)).toBe(digest(readFileSync(output)));
});

test("settings repeat a budget of time whose last stage has room for less than a batch", async () => {
  // A clock that goes by the updates makes stages this short on any machine.
  let now = 0;
  const { advance } = FastRecipe.prototype;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  vi.spyOn(FastRecipe.prototype, "advance").mockImplementation(async function (team, stretch) {
    const result = await advance.call(this, team, stretch);
    now += (result.cursor.updates - stretch.cursor.updates) / 1000;
    return result;
  });
  onTestFinished(() => vi.restoreAllMocks());
  const small = await readGraph(kept.filter((_, at) => at % 12 === 0));
  for (let time = 0.00235; time < 0.0026; time += 0.00003) {
    const timed = await train(platform, small, {
      model: "se",
      dim: 2,
      time,
      threads: 1,
      settings: { batch: 56, round: 1 },
    });
    expect((await train(platform, small, { settings: timed.settings })).weights, `${time}`).toEqual(timed.weights);
  }
});

/** Trains to the end, and keeps a copy of each checkpoint that it wrote on the way. */
async function checkpointsOf(folder, options, data = graph) {
  const copies = [];
  const write = async (target, chunks) => {
    if (!target.endsWith(".checkpoint")) return platform.write(target, chunks);
    copies.push(join(folder, `copy-${copies.length}`));
    writeFileSync(copies.at(-1), Buffer.concat([...chunks]));
  };
  const output = join(folder, "model");
  await train({ ...platform, write }, data, { ...options, output, checkpointEvery: 1e-9 });
  return { copies, output, checkpoint: `${output}.checkpoint`, whole: digest(readFileSync(output)) };
}

test.each([
  ["the fast recipe", SMALL],
  ["the paper's recipe", { ...SMALL, recipe: "paper" }],
  [
    "a schedule with a stop",
    { dim: 10, settings: { updates: 6000, schedule: { ends: evenEnds(5000), stoppedAt: 4000 } } },
  ],
])("a run of %s resumes from any checkpoint to the bytes of an unbroken one", async (_, options) => {
  const { copies, output, checkpoint, whole } = await checkpointsOf(scratchFolder(), options);
  expect(copies.length).toBeGreaterThan(2);
  for (const copy of [copies[0], copies[copies.length >> 1], copies.at(-1)]) {
    copyFileSync(copy, checkpoint);
    const notices = [];
    await train(platform, graph, {
      ...options,
      output,
      resume: true,
      kernels: "scalar",
      onNotice: (text) => notices.push(text),
    });
    expect(notices).toEqual([expect.stringMatching(/^Resuming from/)]);
    expect(digest(readFileSync(output))).toBe(whole);
    expect(existsSync(checkpoint)).toBe(false);
  }
});

test("a checkpoint of other settings or data, or a damaged one, is refused and left as it was", async () => {
  const { copies, output, checkpoint, whole } = await checkpointsOf(scratchFolder(), SMALL);
  const sound = readFileSync(copies[1]);
  const cases = [
    [sound, graph, { seed: 7, dim: 12 }, /other settings \((dim, seed|seed, dim)\)/],
    [sound, await readGraph(kept.slice(0, -1)), {}, "made from other data"],
    [sound, graph, { valid: await readGraph(withheld) }, "made from other data"],
    [sound.subarray(0, -5), graph, {}, "cut short"],
    [readFileSync(output), graph, {}, "is not a checkpoint"],
  ];
  for (const [bytes, data, change, cause] of cases) {
    writeFileSync(checkpoint, bytes);
    await expect(train(platform, data, { ...SMALL, ...change, output, resume: true })).rejects.toThrow(cause);
    expect([output, checkpoint].map((path) => digest(readFileSync(path)))).toEqual([whole, digest(bytes)]);
  }

  // Without `resume`, it plays no part.
  await train(platform, graph, { ...SMALL, output });
  expect(digest(readFileSync(output))).toBe(whole);
  expect(existsSync(checkpoint)).toBe(false);
});

test("a stopped run keeps its checkpoint, and goes on from it", async () => {
  const folder = scratchFolder();
  const options = { ...SMALL, output: join(folder, "model"), checkpointEvery: 1e-9 };
  const stop = new AbortController();
  const onProgress = ({ updates }) => updates > 2000 && stop.abort();
  expect((await train(platform, graph, { ...options, stop: stop.signal, onProgress })).training.stopped).toBe(true);
  expect(readdirSync(folder)).toEqual(["model", "model.checkpoint"]);
  const resumed = await train(platform, graph, { ...options, checkpointEvery: 1000, resume: true });
  expect(await digestOf(resumed)).toBe(await digestOf(await train(platform, graph, SMALL)));
  expect(readdirSync(folder)).toEqual(["model"]);
});
