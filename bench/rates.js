// Rates of training and ranking on a folder of splits: beside PyKEEN, SIMD beside scalar, and two threads beside one.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { evaluate, readGraph, train } from "../dist/index.js";
import { CLI, peer, temporary } from "./commands.js";
import { choose } from "./parts.js";

const REPEATS = 3;
const [folder, ...wanted] = process.argv.slice(2);
const whole = (number) => Math.round(number).toLocaleString("en");

/** The best rate of each contender. They take turns, so that a noisy moment falls on all alike. */
async function race(...contenders) {
  const best = contenders.map(() => 0);
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [index, contender] of contenders.entries()) best[index] = Math.max(best[index], await contender());
  }
  return best;
}

const trainingRate = (options) => async () => {
  const { updates, seconds } = (await train(graph, options)).training;
  return updates / seconds;
};

const rankingRate = (model) => async () => {
  const start = performance.now();
  const { queries } = await evaluate(model, graph, { threads: 2 });
  return (1000 * queries) / (performance.now() - start);
};

function compare(work, [name, rate], [otherName, otherRate]) {
  console.log(
    `${work}: ${name} ${whole(rate)}, ${otherName} ${whole(otherRate)}: ${(rate / otherRate).toFixed(2)} times`,
  );
}

const PARTS = {
  async pykeen() {
    const paper = { recipe: "paper", dim: 50, updates: 5e6, threads: 1 };
    const [facts, queries] = await race(trainingRate(paper), rankingRate(await train(graph, paper)));
    const { factsASecond, queriesASecond, megabytes } = peer("pykeen_rates.py", folder, 2);
    compare("recipe paper, facts a second", ["kbvec on 1 thread", facts], ["PyKEEN on 2", factsASecond]);
    compare("filtered ranking on 2 threads, queries a second", ["kbvec", queries], ["PyKEEN", queriesASecond]);
    console.log(`PyKEEN's peak memory: ${megabytes} MB`);
  },

  async builds() {
    const options = { epochs: 2, dim: 64, threads: 1 };
    const [simd, scalar] = await race(trainingRate(options), trainingRate({ ...options, kernels: "scalar" }));
    compare("training, updates a second", ["SIMD", simd], ["scalar", scalar]);
  },

  /** Two runs apart share nothing, so their summed rate is the most that this machine's two cores allow. */
  async threads() {
    const rateOf = async (threads, name) => {
      const flags = ["--epochs", 12, "--dim", 64, "--threads", threads, "-o", temporary(name), "--json"];
      const { stdout } = await promisify(execFile)(process.execPath, [CLI, "train", folder, ...flags]);
      const { updates, seconds } = JSON.parse(stdout);
      return updates / seconds;
    };
    const [one, two, apart] = await race(
      () => rateOf(1, "a"),
      () => rateOf(2, "a"),
      async () => (await Promise.all([rateOf(1, "a"), rateOf(1, "b")])).reduce((sum, rate) => sum + rate),
    );
    compare("training, updates a second", ["2 threads", two], ["1 thread", one]);
    compare("the machine's limit", ["two runs apart", apart], ["1 thread", one]);
  },
};

const parts = choose(PARTS, wanted, folder, "node bench/rates.js <folder of splits>");
const graph = await readGraph(folder);
for (const part of parts) await part();
