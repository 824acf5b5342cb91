// The doors to src/cluster, which loads only when it is used.
import type { ClusterAddress } from "../cluster/connection.js";
import type { WorkerOptions } from "../cluster/serve.js";
import type { Cluster } from "../jobs/run-job.js";

export interface ClusterOptions {
  /** Runs the job on the workers of a Temporal server. They must all see `output` at the same path. */
  cluster?: ClusterAddress;
}

/** Connects before the work starts, so that a wrong address does not wait for a large input to be read. */
export async function withCluster<Result>(
  { cluster }: ClusterOptions,
  work: (cluster?: Cluster) => Promise<Result>,
): Promise<Result> {
  if (cluster === undefined) return work();
  const submitter = await (await import("../cluster/submit.js")).Submitter.connect(cluster);
  return work((submission) => submitter.run(submission)).finally(() => submitter.close());
}

export async function serveCluster(cluster: ClusterAddress, options: WorkerOptions): Promise<void> {
  return (await import("../cluster/serve.js")).serve(cluster, options);
}
