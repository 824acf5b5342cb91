// The library in Chromium. What `page.evaluate` is given runs in the page, where the package is the global `kbvec`.
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import * as node from "../../dist/index.js";
import { ISOLATED, launchChromium, libraryPage, serve } from "./chromium.js";

const lines = Array.from(
  { length: 900 },
  (_, at) => `e${at % 300}\tr${Math.floor(at / 300)}\te${(at * 7 + (at >> 8)) % 300}\n`,
);
const facts = Buffer.from(lines.join(""));
const text = Array.from({ length: 6000 }, (_, at) => `w${(at * at + (at >> 4)) % 97}${at % 30 ? " " : "\n"}`).join("");
const members = Buffer.concat([gzipSync(lines.slice(0, 400).join("")), gzipSync(lines.slice(400).join(""))]);
const FILES = {
  "/facts.tsv": facts,
  "/text.txt": text,
  "/facts.tsv.gz": members,
  "/cut.tsv.gz": members.subarray(0, -9),
};

/** Runs in Node and in the page alike, and returns all that must be equal. */
async function exercise({ facts, text, threads }, api = globalThis.kbvec) {
  const bytesOf = async (saved) => {
    const { readable, writable } = new TransformStream();
    const [buffer] = await Promise.all([new Response(readable).arrayBuffer(), saved.save(writable)]);
    return [...new Uint8Array(await crypto.subtle.digest("SHA-256", buffer))].join();
  };
  const graph = await api.splitGraph(new Blob([facts]));
  const results = {};
  // The first is long enough for a second thread to be worth starting.
  for (const options of [{ epochs: 100, dim: 64 }, { model: "complex" }, { model: "rotate" }, { recipe: "paper" }]) {
    const model = await api.train(graph, { epochs: 3, dim: 18, threads, ...options });
    const answers = await model.predict({ head: "e1", relation: "r0" }, { explain: true });
    results[JSON.stringify(options)] = {
      bytes: await bytesOf(model),
      updates: model.training.updates,
      answers: answers.map(({ label, score, reasons }) => [label, score, reasons.map(({ tail }) => tail)]),
      neighbors: await model.neighbors("e2"),
      evaluation: await api.evaluate(model, graph),
    };
  }
  const linked = { title: "W", text: "w1 w2", links: [[0, 2, "e1"]] };
  const vectors = await api.accumulate([new File([text], "text.txt"), linked], { graph, dim: 64, threads });
  const extracted = [];
  for await (const fact of api.extract({ text: "The farmer built a barn." }, { threads })) extracted.push(fact);
  const base = await api.train(graph, { epochs: 3, dim: 16, threads });
  const reports = [];
  const onReport = (report) => reports.push(report);
  const grown = await api.updateModel(base, [["new", "r0", "e1"]], {
    retract: new Blob([facts.split("\n", 9).join("\n")]),
    threads,
    onReport,
  });
  const more = new Blob([text.replaceAll("w1", "x1")]);
  const shards = [];
  for (const part of [new Blob([text]), more]) shards.push(await api.accumulate(part, { dim: 32, threads }));
  return {
    ...results,
    grown: [await bytesOf(grown), grown.entities.size, reports],
    inferred: [...(await api.inferVector(base, [{ relation: "r0", tail: "e1" }]))],
    grownVectors: await bytesOf(await api.updateVectors(shards[0], more, { threads })),
    merged: await bytesOf(await api.mergeVectors(shards, { threads })),
    vectors: await bytesOf(vectors),
    refined: await bytesOf((await api.refine(vectors, { graph, steps: 20, threads })).vectors),
    similar: await vectors.neighbors("w3"),
    links: (await api.link(vectors, "w1", { mentions: [{ start: 0, end: 2 }] })).map(({ label }) => label),
    extracted,
  };
}

let browser;
let expected;
beforeAll(async () => {
  [browser, expected] = await Promise.all([
    launchChromium(),
    exercise({ facts: String(facts), text, threads: 1 }, node),
  ]);
});
afterAll(() => browser.close());

/** `close` also fails the test if the page had an uncaught error. */
async function openPage(headers = {}, files = FILES) {
  const server = await serve({ ...libraryPage(files), headers });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(server.url);
  const close = async () => {
    await page.close();
    server.close();
    expect(errors).toEqual([]);
  };
  return { page, server, close };
}

async function openForTest(...given) {
  const opened = await openPage(...given);
  onTestFinished(opened.close);
  return opened;
}

test.each([
  ["with", ISOLATED],
  ["without", {}],
])("models, vectors and answers equal Node's %s isolation", async (kind, headers) => {
  const { page, server } = await openForTest(headers);
  expect(await page.evaluate(exercise, { facts: String(facts), text, threads: 2 })).toEqual(expected);
  expect(server.sent.some(({ path }) => path.includes("worker-thread"))).toBe(kind === "with");
});

describe("in one page", () => {
  let page, close;
  beforeAll(async () => ({ page, close } = await openPage()));
  afterAll(() => close());

  test("the exports are Node's", async () => {
    expect(await page.evaluate(() => Object.keys(kbvec))).toEqual(Object.keys(node).sort());
  });

  test("every kind of source gives the same graph", async () => {
    const sizes = await page.evaluate(async () => {
      const content = await (await fetch("facts.tsv")).text();
      const triples = content
        .trim()
        .split("\n")
        .map((line) => line.split("\t"));
      const turtle = triples.map((triple) => `${triple.map((label) => `<urn:${label}>`).join(" ")} .`).join("\n");
      const sources = [
        "facts.tsv",
        "facts.tsv.gz",
        new URL("facts.tsv", location.href),
        new File([content.replaceAll("\t", ",")], "facts.csv"),
        new File([turtle], "facts.ttl"),
        new TextEncoder().encode(content),
        (await fetch("facts.tsv")).body,
        triples,
        triples.values(),
        await kbvec.readGraph(triples),
      ];
      const graphs = [];
      for (const source of sources) graphs.push(await kbvec.readGraph(source));
      return graphs.map(({ facts, entities }) => [facts.length / 3, entities.size]);
    });
    expect(sizes).toEqual(Array.from({ length: 10 }, () => [900, 300]));
  });

  test("a call that yields does so from a worker", async () => {
    const dump =
      "<mediawiki><page><title>A</title><ns>0</ns><revision><text>See [[B|b]].</text></revision></page></mediawiki>";
    const read = async (xml, api = globalThis.kbvec) => {
      const pages = [];
      for await (const each of api.readCorpus([new File([xml], "dump.xml"), { text: "more" }])) pages.push(each);
      return pages;
    };
    const pages = await page.evaluate(read, dump);
    expect(pages).toHaveLength(2);
    expect(pages).toEqual(await read(dump, node));
  });

  test("errors keep their class, place and suggestions", async () => {
    const errors = await page.evaluate(async () => {
      const model = await kbvec.train(await kbvec.readGraph("facts.tsv"), { epochs: 1, dim: 8 });
      const calls = [
        () => kbvec.readGraph(new File(["a\tb\tc\nd\te\n"], "short.tsv")),
        () => kbvec.readGraph("cut.tsv.gz"),
        () => kbvec.readGraph("missing.tsv"),
        () => kbvec.loadModel("facts.tsv"),
        () => kbvec.discover(model, { relations: ["r00"] }),
        () => kbvec.train(model, { output: "model.safetensors" }),
      ];
      const failures = [];
      for (const call of calls) failures.push(await call().catch((error) => error));
      return failures.map((error) => ({
        ...error,
        message: error.message,
        isTyped: error instanceof kbvec[error.name],
      }));
    });
    expect(errors.every(({ isTyped }) => isTyped)).toBe(true);
    expect(errors).toMatchObject([
      { name: "InputError", file: "short.tsv", line: 2 },
      { message: expect.stringContaining("the gzip file ends early") },
      { message: expect.stringContaining("404") },
      { message: expect.stringContaining("not a kbvec file") },
      { name: "UnknownLabelError", suggestions: ["r0"] },
      { name: "OptionError" },
    ]);
  });

  test("training can be stopped and kept, aborted, or ended by its listener", async () => {
    const outcomes = await page.evaluate(async () => {
      const graph = await kbvec.readGraph("facts.tsv");
      const endless = (options) => kbvec.train(graph, { epochs: 1e6, dim: 8, ...options });
      const [stop, abort] = [new AbortController(), new AbortController()];
      return Promise.all([
        endless({ stop: stop.signal, onProgress: () => stop.abort() }).then((model) => model.training.stopped),
        endless({ signal: abort.signal, onProgress: () => abort.abort("enough") }).catch((reason) => reason),
        endless({ onProgress: () => JSON.parse("") }).catch((error) => error.name),
      ]);
    });
    expect(outcomes).toEqual([true, "enough", "SyntaxError"]);
    await expect.poll(() => page.workers().length).toBeLessThanOrEqual(1);
  });

  test("a path to write to is a download, and a stream is written by the worker", async () => {
    const [download, exported] = await Promise.all([
      page.waitForEvent("download"),
      page.evaluate(async () => {
        await kbvec.writeGraph(await kbvec.readGraph("facts.tsv"), "copy.tsv.gz");
        const { readable, writable } = new TransformStream();
        const vectors = await kbvec.createVectors([["a", [1, 2]]]);
        const writing = kbvec.exportVectors(vectors, writable, { format: "word2vec" });
        return (await Promise.all([new Response(readable).text(), writing]))[0];
      }),
    ]);
    expect(download.suggestedFilename()).toBe("copy.tsv.gz");
    expect(String(gunzipSync(readFileSync(await download.path())))).toBe(String(facts));
    expect(exported).toBe("1 2\na 1.0 2.0\n");
  });
});

describe("a model from Node", () => {
  const question = { head: "e1", relation: "r0" };
  const predict = async (asked) => (await (await kbvec.loadModel("model")).predict(asked)).map(({ label }) => label);
  let files, labels;
  beforeAll(async () => {
    const model = await node.train(await node.readGraph(facts), { epochs: 2, threads: 1 });
    const { readable, writable } = new TransformStream();
    const [bytes] = await Promise.all([new Response(readable).arrayBuffer(), model.save(writable)]);
    files = { ...FILES, "/model": Buffer.from(bytes) };
    labels = (await model.predict(question)).map(({ label }) => label);
  });

  test("answers with no worker, in under 100 kB of gzipped code", async () => {
    const { page, server } = await openForTest(
      { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" },
      files,
    );
    expect(await page.evaluate(predict, question)).toEqual(labels);
    const code = server.sent.filter(({ path }) => path.startsWith("/kbvec/"));
    expect(code.reduce((sum, { body }) => sum + gzipSync(body).length, 0)).toBeLessThan(100_000);
    await expect(page.evaluate(() => kbvec.readGraph("facts.tsv"))).rejects.toThrow(/must allow blob:/);
  });

  test("answers the same on the scalar build where SIMD is missing", async () => {
    const { page, server } = await openForTest({}, files);
    await page.evaluate(() => {
      const { validate } = WebAssembly;
      // Chromium cannot turn SIMD off, so this refuses the small module that asks for it.
      WebAssembly.validate = (bytes) => bytes.length > 100 && validate(bytes);
    });
    expect(await page.evaluate(predict, question)).toEqual(labels);
    expect(server.sent.flatMap(({ path }) => path.match(/simd|scalar/) ?? [])).toEqual(["scalar"]);
  });

  test("says so where WebAssembly is blocked", async () => {
    const { page } = await openForTest({ "content-security-policy": "script-src 'self' blob:" }, files);
    await expect(page.evaluate(predict, question)).rejects.toThrow(/WebAssembly is blocked/);
    const training = page.evaluate(async () => kbvec.train(await kbvec.readGraph("facts.tsv")));
    await expect(training).rejects.toThrow(/WebAssembly is blocked/);
  });
});
