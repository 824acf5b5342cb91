import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { loadModel, readGraph, train } from "../../dist/index.js";
import { withSwap } from "../browser/altered-kernels.js";
import { launchChromium, serve } from "./chromium.js";
import { kbvec } from "./processes.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const ring = Array.from(
  { length: 40 },
  (_, at) => `e${at}\tnext\te${(at + 1) % 40}\ne${at}\t<b>far</b>\te${(at + 9) % 40}\n`,
);
const FACTS = Buffer.from(`${MARKUP}\tnext\te0\n${ring.join("")}`);
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
let browser, server, url;
beforeAll(async () => {
  server = spawn(process.execPath, ["dist/cli.js", "explore"], { stdio: ["ignore", "pipe", "ignore"] });
  [browser, [url]] = await Promise.all([launchChromium(), once(server.stdout.setEncoding("utf8"), "data")]);
});
afterAll(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** The test fails if the page throws, or opens a dialog. */
async function open(address = url, options = {}, chromium = browser) {
  const page = await chromium.newPage(options);
  const surprises = [];
  page.on("pageerror", (error) => surprises.push(error)).on("dialog", (dialog) => surprises.push(dialog.message()));
  page.setDefaultTimeout(120_000);
  onTestFinished(async () => {
    await page.close();
    expect(surprises).toEqual([]);
  });
  await page.goto(address);
  return page;
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const choose = (page, given) => page.getByLabel("Choose a graph or model").setInputFiles(given);
const alerted = (page, hasText) => page.getByRole("alert").filter({ hasText }).waitFor();
const listed = (page, name) => page.getByRole("list", { name }).locator(".label").allTextContents();
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

async function set(page, settings) {
  await page.locator(".settings").evaluate((details) => (details.open = true));
  for (const [name, value] of Object.entries(settings)) await page.getByLabel(name).fill(value);
}

async function enter(page, name, typed) {
  await page.getByRole("combobox", { name, exact: true }).fill(typed);
  await page.keyboard.press("Enter");
}

test("a dropped graph trains, answers by keyboard, keeps markup as text, and downloads as Node's model", async () => {
  const page = await open();
  await set(page, { Dimensions: "16" });
  await page.evaluate((content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "ring.tsv"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, String(FACTS));
  const path = join(folder, "ring.safetensors");
  const model = await train(await readGraph(FACTS), { dim: 16, threads: 1, output: path });
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download model")]);
  expect(readFileSync(await download.path()).equals(readFileSync(path))).toBe(true);

  const shows = async (question) => {
    const answers = await model.predict(question);
    await eventually(() => listed(page, "Answers")).toEqual(
      answers.map(({ label, known }) => label + (known ? "known" : "")),
    );
  };
  await enter(page, "Head", "<im");
  await enter(page, "Relation", "far");
  await shows({ head: MARKUP, relation: "<b>far</b>" });
  await page.getByRole("radio", { name: "tail" }).press("ArrowLeft");
  await enter(page, "Tail", "e0");
  await shows({ head: MARKUP, tail: "e0" });
  await page.getByRole("radio", { name: "relation" }).press("ArrowLeft");
  await enter(page, "Relation", "next");
  await shows({ relation: "next", tail: "e0" });
  expect(await page.getByRole("list", { name: "Supporting facts" }).first().textContent()).toMatch(/ next /);
  await enter(page, "Tail", "e00");
  await alerted(page, 'Unknown entity "e00". Did you mean');

  await page.getByRole("tab", { name: "Ask" }).press("ArrowRight");
  await enter(page, "What is most like", "e7");
  await eventually(() => listed(page, "Nearest")).toEqual((await model.neighbors("e7")).map(({ label }) => label));
  await tab(page, "Analogy");
  await eventually(() => listed(page, "Nearest")).toHaveLength(10);
  for (const [at, name] of ["This", "is to this", "as this"].entries()) await enter(page, name, `e${at + 1}`);
  const analogies = await model.vectors.analogy("e1", "e2", "e3");
  await eventually(() => listed(page, "Nearest")).toEqual(analogies.map(({ label }) => label));
  expect(await page.locator("output").textContent()).toBe(analogies[0].label);
  await tab(page, "Quality");
  await page.getByLabel("Measure on a file").setInputFiles(file("test.tsv", FACTS));
  await page.getByRole("cell", { name: "<b>far</b>" }).waitFor();
  expect(await page.locator("main img, main b").count()).toBe(0);

  await page.locator(".map[aria-busy=false]").waitFor();
  const picture = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await page.locator("canvas").press("+");
  await eventually(picture).not.toBe(before);
});

test("a dropped folder is read as its splits", async () => {
  const splits = join(folder, "ring");
  mkdirSync(splits);
  const page = await open();
  await set(page, { Dimensions: "8" });
  const session = await page.context().newCDPSession(page);
  async function drop() {
    const data = { items: [], files: [splits], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  }
  await drop();
  await alerted(page, "ring: the folder holds no files");
  const contents = {
    "train.txt": FACTS,
    "test.txt": "e0\tnext\te2\n",
    "README.md": "# A ring",
    "entity2text.txt": "e0\tZero\n",
    "relation2text.txt": "next\tcomes before\n",
  };
  for (const [name, content] of Object.entries(contents)) writeFileSync(join(splits, name), content);
  await drop();
  await page.getByRole("heading", { name: "ring" }).waitFor();
  await tab(page, "Quality");
  await page.getByText("2 questions from test facts").waitFor();
  const path = join(folder, "splits.safetensors");
  await train(splits, { dim: 8, threads: 1, output: path });
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download model")]);
  expect(readFileSync(await download.path()).equals(readFileSync(path))).toBe(true);
});

test("chosen files are read as what they hold, and under the settings", async () => {
  const path = join(folder, "packed.safetensors");
  await train([["a", "r", "b"]], { epochs: 1, threads: 1, output: path });
  const page = await open();
  await set(page, { Dimensions: "8" });
  await page.getByLabel("Skip bad lines").check();
  const pair = (name) => [file(name, "a\tr\tb\n"), file("more.tsv", "c\tr\td\n")];
  for (const [given, text] of [
    [file("glove.txt", "a 0.1 0.2 0.3\nb 0.4 0.5 0.6\n"), "2 labels · 3 dimensions"],
    [pair("train.tsv"), "4 entities · 1 relation · 2 facts"],
    [file("packed.safetensors.gz", gzipSync(readFileSync(path))), "2 entities · 1 relation · 1 fact"],
    [pair("constraints.tsv"), "4 entities · 1 relation · 2 facts"],
  ]) {
    await press(page, "Open");
    await choose(page, given);
    await page.locator(".subject .heading").getByText(text).waitFor();
  }
  await tab(page, "Quality");
  await page.getByLabel("Measure on a file").setInputFiles(file("flawed.tsv", "a\tr\td\nshort\tline\nc\tr\tb\n"));
  await page.getByText("4 questions from flawed.tsv").waitFor();
});

test("an earlier question's answer fills no gap, and chances out of order are explained", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Countries" }).click();
  await page.getByText("A chance also uses the reverse question").waitFor();
  // The page draws between the clicks, but has no time to answer.
  await page.evaluate(async () => {
    const [head, relation] = document.querySelectorAll("[name=asked]");
    relation.click();
    for (let turn = 0; turn < 10; turn++) await Promise.resolve();
    head.click();
  });
  await page.getByRole("combobox", { name: "Tail" }).waitFor();
  const values = ["Relation", "Tail"].map((name) => page.getByRole("combobox", { name }).inputValue());
  expect(await Promise.all(values)).toEqual(["continent", "Europe"]);
});

test("a sample trains live, stops and is kept, and fits a phone", async () => {
  const page = await open(url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await set(page, { "Seconds to train": "600" });
  await page.getByRole("button", { name: "Countries" }).click();
  await page.locator('svg[aria-label="Loss by epoch"] [aria-label=line] path').waitFor({ state: "attached" });
  await press(page, "Stop and keep");
  await page.getByText("stopped after").waitFor();
  await tab(page, "Quality");
  await page.getByRole("cell", { name: "borders" }).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.locator("canvas").press("+");
  await page.setViewportSize({ width: 1280, height: 800 });
  const [map, canvas] = await Promise.all([".map", "canvas"].map((part) => page.locator(part).boundingBox()));
  expect(canvas.height).toBeLessThan(map.height);
});

test("text is learnt, and its entities are linked", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Articles" }).click();
  await eventually(() => listed(page, "Links")).toContain("Mercury means :Mercury_(planet)");
  await page.getByLabel("Paste some text").fill(`${MARKUP} In the temple of Rome, priests prayed to Juno and Mercury.`);
  await eventually(() => listed(page, "Links")).toContain("Mercury means :Mercury_(god)");
  expect(await page.locator(".linked").textContent()).toContain(MARKUP);
});

test("wrong files and a lack of memory give a message, and the page goes on", async () => {
  const page = await open();
  await choose(page, file("photo.png", readFileSync("docs/explorer.png")));
  await alerted(page, "photo.png");
  await choose(page, file("empty.safetensors", ""));
  await alerted(page, "the file is empty");
  // Each relation's two matrices take 128 MiB.
  await set(page, { Dimensions: "4096" });
  await page.getByRole("combobox", { name: "Model" }).selectOption("se");
  await choose(page, file("wide.tsv", Array.from({ length: 40 }, (_, at) => `a\tr${at}\tb\n`).join("")));
  await alerted(page, "GiB of memory");
  await set(page, { Dimensions: "8" });
  await choose(page, file("ring.tsv", FACTS));
  await page.getByText("41 entities · 2 relations").waitFor();
});

test("memory that the browser refuses gives a message, and the page goes on", async () => {
  const small = await launchChromium("--js-flags=--wasm-max-mem-pages=1024");
  onTestFinished(() => small.close());
  const page = await open(url, {}, small);
  // No flag limits ordinary arrays, so the page's own fail on demand, as they do when memory runs out. Modules compare
  // classes, so this one is swapped before any of them loads.
  await page.addInitScript(() => {
    const construct = (Real, given) => new Real(...(globalThis.isFull ? [2 ** 50] : given));
    globalThis.Float32Array = new Proxy(Float32Array, { construct });
  });
  await page.reload();
  await set(page, { Dimensions: "1024" });
  await choose(page, file("ring.tsv", FACTS));
  await alerted(
    page,
    /MiB of memory, which this machine refused\. Use a smaller --dim\. .* “Dimensions”, under Settings/,
  );

  await page.evaluate(() => (globalThis.isFull = true));
  await set(page, { Dimensions: "8" });
  await choose(page, file("ring.tsv", FACTS));
  await alerted(page, "not enough memory");
  await page.evaluate(() => (globalThis.isFull = false));
  await choose(page, file("ring.tsv", FACTS));
  await eventually(() => listed(page, "Answers")).toHaveLength(10);
});

test("the example's kernels are checked, timed and used, and wrong ones are refused", async () => {
  const built = join(folder, "mine.wasm");
  const asc = ["node_modules/assemblyscript/bin/asc.js", "examples/kernel/index.ts"];
  execFileSync(process.execPath, [
    ...asc,
    "--config",
    "examples/kernel/asconfig.json",
    "--target",
    "simd",
    "-o",
    built,
  ]);
  const page = await open();
  await press(page, "Kernels");
  const load = (given) => page.getByLabel("Load a .wasm").setInputFiles(given);
  await load(file("old.wasm", withSwap("abiVersion", "heapBase")));
  await alerted(page, /old\.wasm: The kernels have ABI version/);
  await load(file("wrong.wasm", withSwap("exp", "log")));
  await alerted(page, /wrong results .* First is exp/);
  expect(await page.getByRole("radio", { name: "yours" }).count()).toBe(0);
  await load(built);
  await page.getByText("mine.wasm: The kernels give the same bytes").waitFor();
  await press(page, "Time the kernels");
  await page.locator(".chart svg").getByText("scaleValues").waitFor();
  expect(await page.locator(".legend span").allTextContents()).toEqual(["SIMD", "scalar", "yours"]);
  await page.getByText("yours").first().click();
  await press(page, "Open");
  await choose(page, file("ring.tsv", FACTS));
  await eventually(() => listed(page, "Answers")).toHaveLength(10);
});

test("a static copy opens its model from a subfolder, without isolation, and tells of blocked WebAssembly", async () => {
  const [path, site] = [join(folder, "small.safetensors"), join(folder, "site")];
  await train(await readGraph(FACTS), { epochs: 2, threads: 1, output: path });
  kbvec("explore", path, "-o", site);
  const [plain, strict] = await Promise.all(
    [{}, { "content-security-policy": "script-src 'self' blob:" }].map((headers) =>
      serve({ folders: { "/under/": site }, headers }),
    ),
  );
  onTestFinished(() => [plain, strict].forEach(({ close }) => close()));

  const page = await open(`${plain.url}/under/`);
  await tab(page, "Neighbours");
  await enter(page, "What is most like", "e7");
  const expected = await (await loadModel(path)).neighbors("e7");
  await eventually(() => listed(page, "Nearest")).toEqual(expected.map(({ label }) => label));
  const animals = await readGraph(join(site, "samples/animals.tsv.gz"));
  expect(["big_cat_1", "door_1"].map((label) => animals.entities.find(label) >= 0)).toEqual([true, false]);

  const blocked = await open(`${strict.url}/under/`);
  await blocked.getByRole("tabpanel").getByText("WebAssembly is blocked").waitFor();
});
