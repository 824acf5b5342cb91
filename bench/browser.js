// Measures the library and the explorer in Chromium, beside Node. Run `npm run build` first.
//   node bench/browser.js <graph> [--updates N] [--only training|predicting|explorer]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import * as node from "../dist/index.js";
import { ISOLATED, launchChromium } from "../test/system/chromium.js";
import { CLI, temporary } from "./commands.js";
import { inPage, watchTasks } from "./page.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { updates: { type: "string", default: "250000" }, only: { type: "string" } },
});
if (positionals.length !== 1) throw new Error("Name one graph: a file or a folder of splits.");

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const spread = (times) =>
  `median ${quantile(times, 0.5).toFixed(1)} ms, 95% under ${quantile(times, 0.95).toFixed(1)} ms`;

async function bytesOf(write) {
  const { readable, writable } = new TransformStream();
  return Buffer.from((await Promise.all([new Response(readable).arrayBuffer(), write(writable)]))[0]);
}

const graph = await node.readGraph(positionals[0]);
const facts = await bytesOf((target) => node.writeGraph({ ...graph, valid: undefined, test: undefined }, target));
const browser = await launchChromium();

async function longestTask(page, since = 0, until = Infinity) {
  const all = await page.evaluate(() => tasks.map(({ startTime, duration }) => ({ startTime, duration })));
  const within = all.filter(({ startTime }) => startTime >= since && startTime <= until);
  return within.length > 0 ? `${Math.max(...within.map(({ duration }) => duration))} ms` : "under 50 ms";
}

/** The whole call's seconds, so in a page also the copies to the worker and back. */
async function timeTraining({ source, options }, api = globalThis.kbvec) {
  const read = await api.readGraph(source);
  const start = performance.now();
  await api.train(read, options);
  return (performance.now() - start) / 1000;
}

async function training() {
  for (const threads of new Set([1, availableParallelism()])) {
    const options = { updates: Number(flags.updates), threads };
    await inPage(browser, { "/facts.tsv": facts }, threads > 1 ? ISOLATED : {}, async (page) => {
      const [inNode, inChromium] = [[], []];
      for (let run = 0; run < 2; run++) {
        inNode.push(await timeTraining({ source: facts, options }, node));
        inChromium.push(await page.evaluate(timeTraining, { source: "facts.tsv", options }));
      }
      const listed = (times) => times.map((seconds) => seconds.toFixed(2)).join(" and ");
      const share = (100 * (inNode[0] + inNode[1])) / (inChromium[0] + inChromium[1]);
      console.log(`Training, threads ${threads}: Node ${listed(inNode)} s, Chromium ${listed(inChromium)} s`);
      console.log(`  ${share.toFixed(0)}% of Node's speed; longest task ${await longestTask(page)}`);
    });
  }
}

async function timePredictions() {
  const model = await kbvec.loadModel("model");
  const { facts, entities, relations } = model;
  const timesOf = async (relationOf) => {
    const times = [];
    for (let run = 0; run < 100; run++) {
      const at = 3 * ((run * 7919) % (facts.length / 3));
      const start = performance.now();
      await model.predict({ head: entities.at(facts[at]), relation: relations.at(relationOf(run)) });
      times.push(performance.now() - start);
    }
    return times;
  };
  return { one: await timesOf(() => 0), each: await timesOf((run) => run % relations.size) };
}

async function predicting() {
  for (const name of ["se", "transe", "rotate", "complex"]) {
    const model = await node.train(await node.readGraph(facts), { model: name, updates: Number(flags.updates) });
    await inPage(browser, { "/model": await bytesOf((target) => model.save(target)) }, {}, async (page, { sent }) => {
      const { one, each } = await page.evaluate(timePredictions);
      const code = sent.filter(({ path }) => path.startsWith("/kbvec/")).map(({ body }) => gzipSync(body).length);
      console.log(`Predicting over ${model.entities.size} entities, ${name}, dim ${model.settings.dim}`);
      console.log(`  one relation: ${spread(one)}; every relation in turn: ${spread(each)}`);
      console.log(`  ${code.reduce((a, b) => a + b)} bytes of gzipped code in ${code.length} files`);
    });
  }
}

/** Zooms in and out by the wheel, a step a frame, and gives the time between frames. */
async function timeFrames(canvas) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const times = [];
  for (let frame = 0; frame <= 120; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    const place = { clientX: x + width / 2, clientY: y + height / 2, view: window };
    canvas.dispatchEvent(new WheelEvent("wheel", { ...place, deltaY: frame < 60 ? -20 : 20, cancelable: true }));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}

/** 50,000 entities, each with eight children. */
function tree() {
  const lines = Array.from(
    { length: 49_999 },
    (_, at) => `e${at + 1}\tparent\te${at >> 3}\ne${at >> 3}\tchild\te${at + 1}\n`,
  );
  return lines.join("");
}

async function explorer() {
  const server = spawn(process.execPath, [CLI, "explore"], { stdio: ["ignore", "pipe", "ignore"] });
  // Given bytes, Playwright would decode them in the page, in a long task of its own.
  const path = temporary("tree.tsv");
  writeFileSync(path, tree());
  process.on("exit", () => server.kill());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(0);
  await page.addInitScript(watchTasks);
  await page.goto(String((await once(server.stdout, "data"))[0]));
  await page.getByText("Settings").click();
  await page.getByLabel("Seconds to train").fill("4");
  const now = () => page.evaluate(() => performance.now());
  const start = await now();
  await page.getByLabel("Choose a graph or model").setInputFiles(path);
  await page.locator(".map").waitFor();
  const trained = await now();
  await page.locator(".map[aria-busy=false]").waitFor();
  const seconds = ((await now()) - trained) / 1000;
  console.log(`Explorer: ${await page.locator(".subject .heading p").textContent()}`);
  console.log(`  longest task from choosing the file to the first answer: ${await longestTask(page, start, trained)}`);
  console.log(`  map arranged in ${seconds.toFixed(1)} s; longest task meanwhile: ${await longestTask(page, trained)}`);
  const typed = await now();
  await page.getByRole("combobox", { name: "Head" }).fill("e123");
  await page.getByRole("option").first().waitFor();
  await page.keyboard.press("Escape");
  console.log(`  longest task of the first completion: ${await longestTask(page, typed)}`);
  const session = await page.context().newCDPSession(page);
  for (const deviceScaleFactor of [1, 2]) {
    await session.send("Emulation.setDeviceMetricsOverride", {
      ...page.viewportSize(),
      deviceScaleFactor,
      mobile: false,
    });
    const times = await page.locator("canvas").evaluate(timeFrames);
    console.log(`  between frames while zooming, at ${deviceScaleFactor}x: ${spread(times)}`);
  }
  server.kill();
}

console.log(`${cpus()[0].model}, Node ${process.versions.node}, Chromium ${browser.version()}`);
for (const [name, measure] of Object.entries({ training, predicting, explorer })) {
  if ((flags.only ?? name) === name) await measure();
}
await browser.close();
