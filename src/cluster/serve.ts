// A worker of a cluster. This thread talks to Temporal and sends heartbeats, and a `StepThread` does the work.
import { createRequire } from "node:module";
import { hostname } from "node:os";
import { ClusterError, KbvecError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import { countThreads } from "../kernels/team.js";
import { platform } from "../node/platform.js";
import { type ClusterAddress, connectionSettings, loadSdk, TASK_QUEUE, unreachable, VERSION } from "./connection.js";
import { StepThread } from "./step-thread.js";
import type { Call } from "./workflow.js";

export interface WorkerOptions extends RunOptions {
  /** Told when the worker is ready, of each step, and of Temporal's own errors. */
  onNotice?(message: string): void;
}

const HEARTBEAT_MILLISECONDS = 1000;

function describe({ name, given }: Call): string {
  const [ticket] = given;
  const step = name === "part" ? `part ${given[1] + 1} of ${ticket.parts}` : name;
  return `${ticket.folder}: round ${ticket.round}, ${step}`;
}

async function checkJob(version: string, { name, given: [{ folder }] }: Call): Promise<void> {
  const worker = `The worker on ${hostname()}`;
  const again = "and run the command again.";
  if (version !== VERSION) {
    throw new ClusterError(
      `${worker} has kbvec ${VERSION}, and the job needs ${version}. Install the same version everywhere, ${again}`,
    );
  }
  if (name !== "publish" && !(await platform.list(folder).catch(() => undefined))) {
    throw new ClusterError(
      `${worker} cannot see ${folder}. Put the output where all workers see it at the same path, ${again}`,
    );
  }
}

export async function serve(
  cluster: ClusterAddress,
  { threads, kernels, signal, onNotice }: WorkerOptions,
): Promise<void> {
  countThreads(platform, { threads });
  const { namespace, ...settings } = await connectionSettings(cluster);
  const { DefaultLogger, IllegalStateError, makeTelemetryFilterString, NativeConnection, Runtime, Worker } =
    await loadSdk(import("@temporalio/worker"));
  const { ApplicationFailure, Context } = await loadSdk(import("@temporalio/activity"));
  try {
    Runtime.install({
      logger: new DefaultLogger("ERROR", ({ message }) => onNotice?.(`Temporal: ${message}`)),
      telemetryOptions: { logging: { filter: makeTelemetryFilterString({ core: "ERROR" }), forward: {} } },
    });
  } catch (error) {
    // A process has one runtime, which another worker may have started.
    if (!(error instanceof IllegalStateError)) throw error;
  }
  const fail = (cause: unknown) => Promise.reject(unreachable(settings.address, cause));
  const connection = await NativeConnection.connect(settings).catch(fail);
  const thread = new StepThread({ threads, kernels });

  async function step(version: string, call: Call): Promise<unknown> {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), HEARTBEAT_MILLISECONDS);
    try {
      await checkJob(version, call);
      onNotice?.(describe(call));
      return await thread.run(call, context.cancellationSignal);
    } catch (error) {
      if (!(error instanceof KbvecError)) throw error;
      onNotice?.(error.message);
      // Another attempt would meet the same disk, file or version.
      throw ApplicationFailure.nonRetryable(error.message, error.name);
    } finally {
      clearInterval(heartbeats);
    }
  }

  try {
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue: TASK_QUEUE,
      workflowsPath: createRequire(import.meta.url).resolve("#workflow"),
      activities: { step },
      maxConcurrentActivityTaskExecutions: 1,
      maxHeartbeatThrottleInterval: 2 * HEARTBEAT_MILLISECONDS,
      stickyQueueScheduleToStartTimeout: "2 seconds",
    }).catch(fail);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => worker.getState() === "RUNNING" && worker.shutdown());
    onNotice?.(`Working for ${settings.address}.`);
    await worker.run().catch(fail);
  } finally {
    thread.stop();
    await connection.close();
  }
}
