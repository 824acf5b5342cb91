import { OptionError } from "../core/errors.js";
import { checkInteger } from "../core/options.js";
import type { Cluster } from "../jobs/run-job.js";
import { MOST_PARTITIONS } from "../models/settings.js";

/** Where an accumulation's tables lie and where its passes run. None of this changes the result. */
export interface Placing<Runner = Cluster> {
  /** Keeps the tables on disk in up to this many parts, and holds one at a time. The default follows from `memory`. */
  partitions?: number;
  /** Where the vectors are saved. Partitions lie beside it, so that the same call can go on from them. */
  output?: string;
  /** Keeps even one partition on disk, and refuses to start afresh where those beside the output are another run's. */
  resume?: boolean;
  cluster?: Runner;
  /** Told of resuming, and of waiting for a cluster. */
  onNotice?(message: string): void;
}

export function checkPlacing({ partitions, resume, cluster, output = "-" }: Placing<unknown>): void {
  checkInteger("partitions", partitions, 1, MOST_PARTITIONS);
  if ((resume || cluster) && output === "-") {
    throw new OptionError("Partitions lie beside the output, so resume and cluster need one that is a file.");
  }
}
