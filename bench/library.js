// Times the library's calls in Node and in Chromium, at one size and at ten times it: node bench/library.js DATA
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as node from "../dist/index.js";
import { ISOLATED, launchChromium } from "../test/system/chromium.js";
import { timeCalls } from "./calls.js";
import { graphInputs, textInputs } from "./inputs.js";
import { inPage } from "./page.js";
import { markdown } from "./table.js";

const SIZES = [1, 10];

const [data] = process.argv.slice(2);
if (!data) throw new Error("Usage: node bench/library.js DATA");

function inputsAt(times) {
  const { fact, facts, queries, labelled, labelledValid, additions } = graphInputs(times);
  const { corpus, more, text } = textInputs(times, data);
  const pairs = join(data, "text/relatedness/simlex999.txt");
  return { fact, files: { facts, queries, labelled, labelledValid, additions, corpus, more, text, pairs } };
}

function inChromium(browser, { fact, files }) {
  const served = Object.fromEntries(Object.values(files).map((path) => [`/${basename(path)}`, readFileSync(path)]));
  const urls = Object.fromEntries(Object.entries(files).map(([name, path]) => [name, basename(path)]));
  return inPage(browser, served, ISOLATED, (page) => page.evaluate(timeCalls, { fact, files: urls }));
}

const browser = await launchChromium();
const runs = [];
for (const times of SIZES) {
  const inputs = inputsAt(times);
  runs.push({ node: await timeCalls(inputs, node), chromium: await inChromium(browser, inputs) });
}
await browser.close();

const rows = Object.keys(runs[0].node).map((call) => [
  call,
  ...["node", "chromium"].flatMap((place) => runs.map((run) => run[place][call])),
]);
console.log(`${markdown([["milliseconds", "Node", "tenfold", "Chromium", "tenfold"], ...rows])}\n`);
if (rows.some(([, ...cells]) => cells.some((cell) => typeof cell !== "number"))) process.exitCode = 1;
