import type { ClusterAddress } from "../../cluster/connection.js";
import type { WorkerOptions } from "../../cluster/serve.js";
import { serveCluster } from "../cluster.js";

export type { ClusterAddress, WorkerOptions };

/** Works on the jobs of a Temporal server until `signal` aborts. */
export async function runWorker(cluster: ClusterAddress, options: WorkerOptions = {}): Promise<void> {
  return serveCluster(cluster, options);
}
