// A run whose weights lie in files: puts its data on disk, and hands it over as a job.
import type { Platform } from "../../core/platform.js";
import { openTensorFile } from "../../formats/stored/reader.js";
import { flat } from "../../formats/stored/tensors.js";
import { runJob } from "../../jobs/run-job.js";
import type { Workspace } from "../../jobs/workspace.js";
import { Model } from "../../models/model.js";
import { factTensor, readLearnt } from "../../models/store.js";
import { fingerprint } from "../checkpoint.js";
import { heldOutOf, lastPassFacts } from "../data.js";
import type { TrainOptions } from "../options.js";
import { type Order, planOrder } from "../order.js";
import { firstState } from "../run.js";
import { shortenStart } from "../start.js";
import { expectedPace } from "../trainer.js";
import { byRound, type RoundFacts, writeRound } from "./buckets.js";
import { dataTensors } from "./data-file.js";
import { trainingJob } from "./job.js";
import type { Partitioning } from "./partitioning.js";
import type { State } from "./state.js";

async function stage(
  workspace: Workspace,
  order: Order,
  partitioning: Partitioning,
  options: TrainOptions,
): Promise<State> {
  const { data, settings } = order;
  const { shape, course, validation } = planOrder(order);
  const rounds: RoundFacts[] = [];
  let lastPass: RoundFacts | undefined;
  for (const facts of byRound(partitioning, data.kept)) {
    options.signal?.throwIfAborted();
    if (rounds.length === 0 && course.reserved > 0) {
      const replayed = { ...data, kept: facts.length > 0 ? facts : data.valid };
      lastPass = await writeRound(workspace, partitioning, 0, lastPassFacts(replayed, course.reserved, settings.seed));
    }
    rounds.push(await writeRound(workspace, partitioning, rounds.length, facts));
  }
  const start = data.start && (await shortenStart(data.start, settings.dim, options));
  const tensors = {
    ...dataTensors(data),
    ...(validation && { queries: factTensor(validation.queries), known: factTensor(validation.known) }),
    ...(start && { "start.ids": flat(start.ids), "start.rows": flat(start.rows) }),
  };
  return {
    shape,
    course,
    partitions: partitioning.count,
    data: await workspace.write("data", { tensors }),
    rounds,
    lastPass,
    run: { ...firstState(course), seconds: (performance.now() - order.start) / 1000 },
    updatesASecond: expectedPace(settings),
    turn: 0,
  };
}

export async function trainOnDisk(
  platform: Platform,
  order: Order,
  partitioning: Partitioning,
  options: TrainOptions,
): Promise<Model> {
  const { threads, kernels, signal, memory, output, onProgress, onNotice } = options;
  if (options.cluster && partitioning.buckets === 1) {
    onNotice?.("So few partitions keep only one worker busy. Give --partitions as twice the number of workers.");
  }
  const request = Object.entries({ ...order.request, partitions: partitioning.count }).sort();
  const job = {
    ...options,
    name: "train",
    kind: trainingJob(platform, { threads, kernels, signal, onProgress }, order.data),
    identity: JSON.stringify([await fingerprint(platform, order.data), request]),
    stage: (workspace: Workspace) => stage(workspace, order, partitioning, options),
  };
  return runJob(platform, { ...job, onReport: ({ progress }) => onProgress?.(progress) }, async (path, end) => {
    const learnt = await readLearnt(await openTensorFile(platform, path), order.data, { memory });
    const content = { ...order.data, heldOut: heldOutOf(order.data), ...learnt };
    const model = new Model(platform, content, options, end.report.summary);
    if (output !== undefined && !end.isPublished) await model.save(output);
    return model;
  });
}
