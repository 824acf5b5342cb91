// The side of a cluster that hands in a job and waits for it. The job goes on if this side ends.
import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type * as Temporal from "@temporalio/client";
import { errorNamed } from "../core/error-names.js";
import { ClusterError } from "../core/errors.js";
import type { Ticket } from "../jobs/rounds.js";
import type { Submission } from "../jobs/run-job.js";
import { isResultAt, RUN_AGAIN } from "../jobs/steps.js";
import { platform } from "../node/platform.js";
import { type ClusterAddress, connectionSettings, loadSdk, TASK_QUEUE, unreachable, VERSION } from "./connection.js";
import type { Assignment } from "./workflow.js";

const POLL_MILLISECONDS = 250;
/** How often it asks whether there still is a worker. */
const ROLL_CALL_MILLISECONDS = 60_000;
const CALL_MILLISECONDS = 10_000;
/** How long a server that was there may be away, as for a restart. */
const PATIENCE_MILLISECONDS = 300_000;

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

export class Submitter {
  private constructor(
    private readonly sdk: typeof Temporal,
    private readonly client: Temporal.Client,
    private readonly address: string,
  ) {}

  static async connect(cluster: ClusterAddress): Promise<Submitter> {
    const { namespace, ...settings } = await connectionSettings(cluster);
    const sdk = await loadSdk(import("@temporalio/client"));
    let connection: Temporal.Connection | undefined;
    try {
      connection = await sdk.Connection.connect({ ...settings, connectTimeout: CALL_MILLISECONDS / 2 });
      await connection.workflowService.describeNamespace({ namespace });
      return new Submitter(sdk, new sdk.Client({ connection, namespace }), settings.address);
    } catch (cause) {
      await connection?.close();
      throw unreachable(settings.address, cause);
    }
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  /** An output has one workflow at a time, so the same command finds its job again. */
  async run(submission: Submission): Promise<Ticket> {
    const { output, stop, signal, onTicket } = submission;
    const identity = hashOf(submission.identity);
    const handle = this.client.workflow.getHandle(`kbvec-${hashOf(output!)}`);
    const call = <Result>(work: () => Promise<Result>) => this.#patiently(work, submission);
    let [isOurs, hasStopped, shown, calledAt] = [false, false, -1, -Infinity];
    for (; ; await setTimeout(POLL_MILLISECONDS)) {
      const found = await call(() => handle.describe());
      const [status, ticket] = [found?.status.name, found?.memo?.ticket as Ticket];
      const isSame = found?.memo?.identity === identity;
      if (status === "RUNNING" || status === "CONTINUED_AS_NEW") {
        if (!isSame) {
          const advice = `Wait for it, choose another output, or end it: temporal workflow terminate --workflow-id ${handle.workflowId}`;
          throw new ClusterError(`Another job of this cluster is writing ${output}. ${advice}`);
        }
        if (!isOurs)
          submission.onNotice?.(`This job is already running, after ${ticket.round} rounds. Waiting for it.`);
        isOurs = true;
        if (ticket.round !== shown) onTicket(ticket);
        shown = ticket.round;
        if (performance.now() - calledAt > ROLL_CALL_MILLISECONDS) {
          calledAt = performance.now();
          await call(() => this.#checkForWorkers(submission));
        }
        if (signal?.aborted) await call(() => handle.terminate("aborted"));
        signal?.throwIfAborted();
        if (stop?.aborted && !hasStopped) await call(() => handle.signal("stop").then(() => (hasStopped = true)));
      } else if (
        status === "COMPLETED" &&
        isSame &&
        (isOurs || (!ticket.isStopped && (await isResultAt(platform, ticket, output!))))
      ) {
        onTicket(ticket);
        return ticket;
      } else if (found && isOurs) throw await this.#failure(handle);
      else {
        // Also where a server that keeps nothing on disk has restarted.
        const assignment = { version: VERSION, identity, output: output!, ticket: await submission.begin() };
        await call(() => this.#start(handle.workflowId, assignment));
        [isOurs, hasStopped] = [true, false];
      }
    }
  }

  async #start(workflowId: string, assignment: Assignment): Promise<void> {
    await this.client.workflow.start("kbvecJob", {
      workflowId,
      workflowIdConflictPolicy: "USE_EXISTING",
      taskQueue: TASK_QUEUE,
      args: [assignment],
      memo: { identity: assignment.identity, ticket: assignment.ticket },
    });
  }

  async #checkForWorkers({ onNotice }: Submission): Promise<void> {
    const { client, address } = this;
    const queue = { namespace: client.options.namespace, taskQueue: { name: TASK_QUEUE } };
    const { pollers } = await client.workflowService.describeTaskQueue(queue);
    if (pollers.length === 0) onNotice?.(`Waiting for a worker. Start one with: kbvec worker --cluster ${address}`);
  }

  /** The error of the step that failed, as a local run would have thrown it. */
  async #failure(handle: Temporal.WorkflowHandle): Promise<Error> {
    let failure = await handle.result().catch((error) => error);
    while (failure.cause instanceof Error) failure = failure.cause;
    return (
      errorNamed(failure.type, failure.message) ?? new ClusterError(`The job ended (${failure.message}). ${RUN_AGAIN}`)
    );
  }

  /** Undefined where the server knows no such workflow. */
  async #patiently<Result>(work: () => Promise<Result>, { onNotice, signal }: Submission): Promise<Result | undefined> {
    const start = performance.now();
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.client.withDeadline(Date.now() + CALL_MILLISECONDS, work);
      } catch (cause) {
        if (cause instanceof this.sdk.WorkflowNotFoundError) return undefined;
        const error = unreachable(this.address, cause);
        if (performance.now() - start > PATIENCE_MILLISECONDS) throw error;
        if (attempt === 0) onNotice?.(`${error.message} Trying again for ${PATIENCE_MILLISECONDS / 60_000} minutes.`);
        await setTimeout(4 * POLL_MILLISECONDS, undefined, { signal });
      }
    }
  }
}
