// Starts a job on disk or takes it up again, and sees it to its result.
import { InputError, KbvecError, OptionError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import { runRound, type Steps, type Ticket } from "./rounds.js";
import { findGoodState, restoreData, saveState, statesIn } from "./state.js";
import { causeOf, inWorkspace, type JobKind, RUN_AGAIN, stepsOf } from "./steps.js";
import { Workspace } from "./workspace.js";

/** A job, as whatever runs its rounds sees it. */
export interface Submission {
  identity: string;
  folder: string;
  /** Where the result goes. With none, it stays in the folder. */
  output?: string;
  /** The last good state in the folder, which is the first if there is none. */
  begin(): Promise<Ticket>;
  onTicket(ticket: Ticket): void;
  onNotice?(message: string): void;
  stop?: AbortSignal;
  signal?: AbortSignal;
}

/** Runs a job's rounds elsewhere, publishes the result, and returns the last ticket. */
export type Cluster = (submission: Submission) => Promise<Ticket>;

export interface JobRequest<State, Report> extends Pick<Submission, "identity" | "onNotice" | "stop" | "signal"> {
  /** The kind's name, by which workers find it. */
  name: string;
  kind: JobKind<State, Report>;
  /** The job's folder lies beside this path. With none, the job can neither resume nor run on a cluster. */
  output?: string;
  cluster?: Cluster;
  /** Refuses to start afresh where the folder holds another job. */
  resume?: boolean;
  /** Writes the job's data, and returns its first state. */
  stage(workspace: Workspace): Promise<State>;
  onReport?(report: Report): void;
}

/** The last good state, if need be after the job's data has been written again. */
async function recover<State>(workspace: Workspace, { identity, stage, onNotice }: JobRequest<State, unknown>) {
  const causes = new Set<string>();
  const find = () => findGoodState(workspace, (error) => causes.add(`${error.file}: ${causeOf(error)}`));
  const found = await find();
  const isRestored = !found && (await restoreData(workspace, identity, () => stage(workspace)));
  const restored = isRestored ? await find() : undefined;
  const remedy = restored ? "The job's data has been written again." : "Going back to an earlier state.";
  for (const cause of causes) onNotice?.(`${cause} ${remedy}`);
  return found ?? restored;
}

async function begin<State>(workspace: Workspace, request: JobRequest<State, unknown>): Promise<Ticket> {
  const { name, identity, resume, onNotice } = request;
  const { folder, platform } = workspace;
  await platform.disk!.makeFolder(folder);
  const found = await recover(workspace, request);
  if (found?.identity === identity) {
    onNotice?.(`Resuming from ${folder}, after ${found.ticket.round} rounds.`);
    await workspace.remove(({ round }) => round > found.ticket.round);
    return found.ticket;
  }
  if (resume && (await statesIn(workspace)).length > 0) {
    const refusal = found
      ? "this holds a job of other data or settings. Repeat the command that wrote it"
      : "every state of this job is damaged. Put back a copy of it";
    throw new InputError(`${refusal}, or leave out --resume to start afresh.`, { file: folder });
  }
  if (found) onNotice?.(`${folder} is not this run's, and will be replaced.`);
  else if (resume) onNotice?.(`${folder} holds nothing to go on from, so the job starts from the beginning.`);
  await workspace.remove(() => true);
  try {
    const state = await request.stage(workspace);
    return await saveState(workspace, {
      identity,
      ticket: { kind: name, job: crypto.randomUUID(), round: 0, parts: 0 },
      state,
      earlier: [],
    });
  } catch (error) {
    await workspace.clear();
    throw error;
  }
}

async function runHere(steps: Steps, { begin, output, onTicket, stop, signal }: Submission): Promise<Ticket> {
  let latest: Promise<unknown> = Promise.resolve();
  const inTurn: Steps = {
    ...steps,
    part(ticket, index) {
      const result = latest.then(() => steps.part(ticket, index));
      latest = result;
      return result;
    },
  };
  let ticket = await begin();
  while (!ticket.isDone) {
    signal?.throwIfAborted();
    onTicket((ticket = await runRound(inTurn, ticket, () => stop?.aborted ?? false)));
  }
  if (output !== undefined) await steps.publish(ticket, output);
  return ticket;
}

/** `read` is handed the result's path and the last report. The result is at `output` only if `isPublished`. */
export async function runJob<State, Report, Result>(
  platform: Platform,
  request: JobRequest<State, Report>,
  read: (path: string, end: { report: Report; isPublished: boolean }) => Promise<Result>,
): Promise<Result> {
  if (!platform.disk) throw new OptionError("A page has no disk to keep partitions on. Leave out partitions.");
  await using place = await platform.disk.placeJob(request.output);
  const { folder, output } = place;
  if (request.cluster && output === undefined) {
    throw new OptionError("A cluster needs an output file, in a folder that all of its workers share.");
  }
  const submission: Submission = {
    ...request,
    folder,
    output,
    begin: () => inWorkspace(new Workspace(platform, folder), (workspace) => begin(workspace, request)),
    onTicket: ({ report }) => report && request.onReport?.(report as Report),
  };
  const workspace = new Workspace(platform, folder);
  try {
    const ticket = await (request.cluster?.(submission) ?? runHere(stepsOf(platform, request.kind), submission));
    if (ticket.isStopped && output)
      request.onNotice?.(`The same command goes on from ${folder}. Remove it if you will not.`);
    const end = { report: ticket.report as Report, isPublished: output !== undefined };
    return await read(output ?? workspace.pathOf(ticket.state.file), end);
  } catch (error) {
    const advice = "With no output file, the job lies in TMPDIR and cannot resume.";
    if (output === undefined && error instanceof KbvecError) error.message = error.message.replace(RUN_AGAIN, advice);
    throw error;
  } finally {
    request.kind.close();
  }
}
