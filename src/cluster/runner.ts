// The script of a `StepThread`.
import { parentPort, workerData } from "node:worker_threads";
import type { RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { accumulationJob } from "../indexing/disk-job.js";
import { type JobKind, stepsOf } from "../jobs/steps.js";
import { platform } from "../node/platform.js";
import { trainingJob } from "../train/partitions/job.js";
import type { Reply } from "./step-thread.js";
import type { Call } from "./workflow.js";

const KINDS: Record<string, (platform: Platform, options: RunOptions) => JobKind<unknown>> = {
  accumulate: accumulationJob,
  train: trainingJob,
};

/** The latest job keeps its memory and threads for its next step. */
let latest: { job: string; kind: JobKind<unknown> } | undefined;

async function run({ name, given }: Call): Promise<unknown> {
  const [{ job, kind }] = given;
  if (latest?.job !== job) {
    latest?.kind.close();
    latest = { job, kind: KINDS[kind](platform, workerData) };
  }
  return Reflect.apply(stepsOf(platform, latest.kind)[name], undefined, given);
}

parentPort!.on("message", async (call: Call) => {
  const reply: Reply = await run(call).then(
    (result) => ({ result }),
    ({ name, message }) => ({ error: { name, message } }),
  );
  parentPort!.postMessage(reply);
});
