import type { Command } from "commander";
import { addCommonOptions, type CommonFlags, runOptions } from "../flags.js";
import { notice } from "../output.js";

async function run(flags: CommonFlags & { cluster: string }): Promise<void> {
  const { runWorker } = await import("../../node/api/cluster.js");
  await runWorker(flags.cluster, { ...(await runOptions(flags)), onNotice: notice });
}

export function register(program: Command): void {
  const command = program
    .command("worker")
    .description("work on the jobs of a cluster, until Ctrl-C")
    .option("--cluster <address>", "the Temporal server", "127.0.0.1:7233")
    .action(run);
  addCommonOptions(command, "kbvec worker --cluster 10.0.0.5:7233 --threads 8");
}
