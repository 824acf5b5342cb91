// An accumulation whose tables lie in files: puts its weighed pairs on disk, and hands it over as a job.
import type { Progress } from "../core/options.js";
import { labelTensors } from "../formats/stored/label-tensors.js";
import { flat, type TensorFile } from "../formats/stored/tensors.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import { type JobRequest, runJob } from "../jobs/run-job.js";
import type { Workspace } from "../jobs/workspace.js";
import type { Attachments } from "../vectors/attachments.js";
import { loadVectors } from "../vectors/load.js";
import type { Vectors } from "../vectors/vectors.js";
import { accumulationJob, type State } from "./disk-job.js";
import { indexKeys } from "./index-keys.js";
import type { Job } from "./job.js";
import { pairsFile } from "./pairs-file.js";
import type { Partitioning } from "./partitioning.js";
import type { Placing } from "./placing.js";
import { firstStanding } from "./schedule.js";
import type { Vocabulary } from "./vocabulary.js";
import type { WeighedSource } from "./weighing.js";

/** All that the earlier stages leave. */
export interface Weighed {
  vocabulary: Vocabulary;
  sources: WeighedSource[];
  attachments: Attachments;
  metadata: Record<string, unknown>;
}

async function filesOf(job: Job, partitioning: Partitioning, weighed: Weighed): Promise<TensorFile[]> {
  const { vocabulary, sources, attachments, metadata } = weighed;
  const { labels, counts, kinds } = vocabulary;
  const keys = indexKeys(labels, job.settings.seed);
  const tensors = { ...labelTensors("labels", labels), keys: flat(keys), counts: flat(counts), kinds: flat(kinds) };
  const shares = Array.from({ length: partitioning.count }, () =>
    sources.map((source): WeighedSource => ({ ...source, tiles: [] })),
  );
  for (const [at, { tiles }] of sources.entries()) {
    for (const tile of tiles) shares[partitioning.partitionOf(tile.rowBand)][at].tiles.push(tile);
  }
  return [
    { kind: "part", metadata: {}, tensors },
    { kind: "part", metadata, tensors: await attachments.all() },
    ...shares.map((share) => pairsFile(job.spool, share)),
  ];
}

async function eachFile<Result>(job: Job, stage: string, files: TensorFile[], use: (file: TensorFile) => Result) {
  const results: Awaited<Result>[] = [];
  for (const [at, file] of files.entries()) {
    await job.step(stage, at / files.length);
    results.push(await use(file));
  }
  return results;
}

export async function accumulateOnDisk(
  job: Job,
  partitioning: Partitioning,
  weighed: Weighed,
  { output, cluster, resume, onNotice }: Placing,
): Promise<Vectors> {
  const { platform, settings, options } = job;
  if (cluster && partitioning.count === 1) {
    onNotice?.("One partition keeps only one worker busy. Give --partitions as the number of workers, or more.");
  }
  const files = await filesOf(job, partitioning, weighed);
  const nowhere = { ...platform, write: drain };
  const digests = await eachFile(job, "checking counts", files, (file) => writeTensorFile(nowhere, "", file));
  const request: JobRequest<State, Progress> = {
    name: "accumulate",
    kind: accumulationJob(platform, options),
    // The metadata has the settings.
    identity: String(digests),
    output,
    cluster,
    resume,
    onNotice,
    signal: options.signal,
    onReport: options.onProgress,
    async stage(workspace: Workspace) {
      const write = (file: TensorFile) => workspace.write("data", file);
      const [vocabulary, frame, ...pairs] = await eachFile(job, "writing counts", files, write);
      return { ...firstStanding(), settings, labels: partitioning.labels, vocabulary, frame, pairs };
    },
  };
  return runJob(platform, request, async (path, { isPublished }) => {
    const vectors = await loadVectors(platform, path, { ...options, memory: settings.memory });
    if (isPublished) return vectors;
    // The file is about to lose its name.
    await vectors.attachments.all();
    if (output !== undefined) await vectors.save(output);
    return vectors;
  });
}

async function drain(_: unknown, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
  for await (const chunk of chunks) void chunk;
}
