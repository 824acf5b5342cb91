// The WebAssembly SIMD peak of one core, and each hot kernel's share of it: node bench/kernels.js [DIM...]
// `kbvec bench` times all the kernels.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { main as compile } from "assemblyscript/asc";
import { timeKernels } from "../dist/index.js";
import { temporary } from "./commands.js";

/** The elements of one step of each loop in peak/loops.ts. A step is two instructions, and a pass twelve steps. */
const PEAKS = { floatProducts: 4, pairProducts: 8, pairExcesses: 8 };
const PASSES = 100_000;
const ROUNDS = 3;

/**
 * What profiles of training, ranking and accumulation spend their time in. Each has the peak that it is held to, and
 * the vector instructions of its arithmetic for each of that peak's steps. Loads, stores and rounding are not counted.
 */
const HOT = {
  "applyOperator, matrix": ["pairProducts", 2],
  "pullBackOperator, matrix": ["pairProducts", 2],
  "addOperatorGradient, matrix": ["pairProducts", 2],
  "scoreBlock, dot": ["pairProducts", 2],
  "scoreBlock, l1": ["pairExcesses", 2],
  "applyOperator, matrix, exact": ["floatProducts", 2],
  softmaxLoss: ["floatProducts", 23],
  "pullBackPicks, l1": ["floatProducts", 7],
  "pullBackPicks, dot": ["floatProducts", 4],
  adagradStep: ["floatProducts", 7],
  accumulateStrip: ["floatProducts", 3],
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const billions = (rate) => (rate / 1e9).toFixed(1);

const built = temporary("peak.wasm");
const [source, config] = ["loops.ts", "asconfig.json"].map((name) =>
  fileURLToPath(new URL(`peak/${name}`, import.meta.url)),
);
const { error } = await compile([source, "--config", config, "--target", "simd", "-o", built], {
  stderr: process.stderr,
});
if (error) throw error;
const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
const { instance } = await WebAssembly.instantiate(readFileSync(built), { env: { memory } });

const peaks = Object.fromEntries(Object.keys(PEAKS).map((name) => [name, []]));

function measurePeak(name) {
  const times = Array.from({ length: 31 }, () => {
    const start = performance.now();
    instance.exports[name](PASSES);
    return (performance.now() - start) / 1000;
  });
  const rate = (12 * PASSES * PEAKS[name]) / median(times);
  peaks[name].push(rate);
  return rate;
}

const table = {};
for (const dim of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [64, 128]) {
  for (const [kernel, [peak, instructions]] of Object.entries(HOT)) {
    const rounds = [];
    // A shared machine's speed drifts, so each timing has a peak of its own from the moment before.
    for (let round = 0; round < ROUNDS; round++) {
      const most = measurePeak(peak);
      const timings = await timeKernels({ dim, only: kernel, seconds: 0.03 });
      const rate = timings.find((timing) => timing.kernel === kernel).rates.simd;
      rounds.push({ rate, share: (rate * instructions) / 2 / most });
    }
    const [rate, share] = ["rate", "share"].map((key) => median(rounds.map((round) => round[key])));
    table[kernel] = { ...table[kernel], [`d = ${dim}`]: `${billions(rate)} (${Math.round(100 * share)}%)` };
  }
}
for (const [name, rates] of Object.entries(peaks))
  console.log(`Peak of ${name}: ${billions(median(rates))} billion a second`);
console.log("Billions of elements a second, and the share of the peak. The target is 70%.");
console.table(table);
