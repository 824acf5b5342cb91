// What partitions cost: in quality, on a graph past 4 GiB, and on a cluster.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CLI, kbvec, temporary } from "./commands.js";
import { generateGraph } from "./generate.js";

const USAGE = `node bench/partitions.js quality DATA     DATA holds the folders fb15k-237 and wn18rr
node bench/partitions.js large            needs 30 GB of disk in TMPDIR
node bench/partitions.js workers ADDRESS  needs a Temporal server that has no other workers`;

const model = temporary("model.safetensors");
const rateOf = ({ updates, seconds }) => Math.round(updates / seconds);
const cost = ({ wallSeconds, megabytes }) => `${wallSeconds.toFixed(1)} s, ${megabytes} MB`;

/** One epoch, and what a user would ask next. */
function runEpoch(entities, ...flags) {
  const folder = generateGraph(temporary(`graph-${entities}`), {
    entities,
    facts: 2 * entities,
    relations: 8,
    held: 20,
  });
  const run = kbvec("train", folder, "-o", model, "--dim", 48, "--epochs", 1, ...flags);
  const gigabytes = (statSync(model).size / 1e9).toFixed(1);
  console.log(
    `${entities} entities in ${run.settings.partitions ?? 1} partitions: ${rateOf(run)} facts a second;`,
    `whole command ${cost(run)}; a file of ${gigabytes} GB`,
  );
  const ranked = kbvec("evaluate", model, join(folder, "test.tsv"));
  console.log(`  evaluate, ${ranked.queries} queries: ${cost(ranked)}; mean rank ${Math.round(ranked.meanRank)}`);
  console.log(`  predict: ${cost(kbvec("predict", model, "--head", "e5", "--relation", "r0"))}`);
  console.log(`  neighbors: ${cost(kbvec("neighbors", model, "e5"))}`);
  console.log(`  export: ${cost(kbvec("export", model, "--format", "npy", "-o", temporary("vectors.npy")))}`);
  return rateOf(run);
}

async function startWorker(address) {
  const worker = spawn(process.execPath, [CLI, "worker", "--cluster", address, "--threads", "1"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.on("exit", () => worker.kill("SIGKILL"));
  await once(worker.stderr, "data");
  worker.stderr.resume();
}

const PARTS = {
  quality(data) {
    for (const [graph, partitions, epochs] of [
      ["fb15k-237", 4, 10],
      ["wn18rr", 16, 24],
    ]) {
      for (const name of ["se", "complex"]) {
        const [whole, split] = [1, partitions].map((count) => {
          kbvec("train", join(data, graph), "-o", model, "--model", name, "--epochs", epochs, "--partitions", count);
          return kbvec("evaluate", model, join(data, graph)).mrr;
        });
        const kept = `${((100 * split) / whole).toFixed(1)}%`;
        console.log(
          `${graph}, ${name}, ${epochs} epochs: MRR ${whole.toFixed(4)}; in ${partitions} partitions ${split.toFixed(4)}, ${kept}`,
        );
      }
    }
  },

  large() {
    const { bavail, bsize } = statfsSync(temporary(""));
    if (bavail * bsize < 30e9) throw new Error("This needs 30 GB of free disk in TMPDIR.");
    const inMemory = runEpoch(2_500_000, "--partitions", 1);
    console.log(`${(runEpoch(25_000_000) / inMemory).toFixed(2)} of the rate in memory`);
  },

  async workers(address) {
    const graph = generateGraph(temporary("graph.tsv"), { entities: 100_000, facts: 1_000_000 });
    const rate = (seed, ...flags) =>
      rateOf(kbvec("train", graph, "-o", model, "--epochs", 3, "--partitions", 4, "--seed", seed, ...flags));
    const local = rate(0, "--threads", 1);
    await startWorker(address);
    const one = rate(1, "--cluster", address);
    await startWorker(address);
    const two = rate(2, "--cluster", address);
    console.log(
      `facts a second: no cluster ${local}, 1 worker ${one}, 2 workers ${two}: ${(two / one).toFixed(2)} times`,
    );
    process.exit();
  },
};

const [part, argument] = process.argv.slice(2);
if (!Object.hasOwn(PARTS, part) || (part !== "large" && !argument)) {
  console.error(USAGE);
  process.exit(2);
}
await PARTS[part](argument);
