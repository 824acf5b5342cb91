// Runs a target's cases in a worker, and ends it when one passes the cap on time or memory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";

/** Of the processor's time, so that a busy machine fails nothing. A sound case takes a hundredth of it. */
const MOST_SECONDS = 4;
const MOST_MIB = 512;

const cpuSeconds = () => process.cpuUsage().user / 1e6;

/** Resolves to the seed of the last case that it started. */
function runWorker(workerData, tally) {
  const resourceLimits = { maxOldGenerationSizeMb: MOST_MIB / 2 };
  const worker = new Worker(new URL("worker.js", import.meta.url), { workerData, resourceLimits, execArgv: [] });
  let current = { seed: workerData.end, what: "making the samples" };
  let [time, memory] = [Infinity, Infinity];
  const blame = (fault) => tally.faults.push(`seed ${current.seed} (${current.what}): ${fault}`);
  const watch = setInterval(() => {
    const isSlow = cpuSeconds() - time > MOST_SECONDS;
    if (!isSlow && process.memoryUsage.rss() - memory < MOST_MIB * 2 ** 20) return;
    blame(`past the cap on ${isSlow ? "time" : "memory"}`);
    clearInterval(watch);
    void worker.terminate();
  }, 50);
  worker.on("error", (error) => blame(error.stack));
  worker.on("message", ({ started, fault, refused }) => {
    if (started) [current, time, memory] = [started, cpuSeconds(), process.memoryUsage.rss()];
    else if (fault) blame(fault);
    else tally[refused ? "refused" : "accepted"]++;
  });
  return new Promise((resolve) => worker.on("exit", () => resolve(current.seed))).finally(() => clearInterval(watch));
}

/** How many cases were accepted and refused, and a line for each that crashed or passed a cap. */
export async function fuzz(target, end, first = 0) {
  const tally = { accepted: 0, refused: 0, faults: [] };
  const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
  while (first < end) first = 1 + (await runWorker({ target, first, end, folder }, tally));
  rmSync(folder, { recursive: true });
  return tally;
}
