// The workflow of every job. It runs in Temporal's sandbox, and sees only tickets.
import {
  defineSignal,
  makeContinueAsNewFunc,
  proxyActivities,
  setHandler,
  upsertMemo,
  workflowInfo,
} from "@temporalio/workflow";
import { runRound, type Steps, type Ticket } from "../jobs/rounds.js";

export interface Assignment {
  /** Of the kbvec that submitted it. */
  version: string;
  identity: string;
  output: string;
  ticket: Ticket;
  isStopping?: boolean;
}

/** A step of a job, by its name and arguments. */
export type Call = { [Name in keyof Steps]: { name: Name; given: Parameters<Steps[Name]> } }[keyof Steps];

export interface Activities {
  step(version: string, call: Call): Promise<unknown>;
}

/** A history may have 51,200 events. A round adds about six for each of its parts, which are 512 at most. */
const MOST_EVENTS = 2000;

const { step } = proxyActivities<Activities>({
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  retry: { maximumAttempts: 20, maximumInterval: "10 seconds" },
});

export async function kbvecJob(assignment: Assignment): Promise<Ticket> {
  const { version, identity, output } = assignment;
  let { ticket, isStopping = false } = assignment;
  setHandler(defineSignal("stop"), () => void (isStopping = true));
  const steps: Steps = {
    part: (...given) => step(version, { name: "part", given }) as ReturnType<Steps["part"]>,
    join: (...given) => step(version, { name: "join", given }) as ReturnType<Steps["join"]>,
    publish: (...given) => step(version, { name: "publish", given }) as ReturnType<Steps["publish"]>,
  };
  while (!ticket.isDone) {
    if (workflowInfo().historyLength > MOST_EVENTS) {
      return makeContinueAsNewFunc<typeof kbvecJob>({ memo: { identity, ticket } })({
        ...assignment,
        ticket,
        isStopping,
      });
    }
    ticket = await runRound(steps, ticket, () => isStopping);
    // Those who wait read the memo, which needs no worker to answer.
    upsertMemo({ ticket });
  }
  await steps.publish(ticket, output);
  return ticket;
}
