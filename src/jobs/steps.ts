// Runs the steps of a job, for a local run and for a worker of a cluster alike.
import { InputError, LimitError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import { TensorReader } from "../formats/stored/reader.js";
import type { FileRef, Outcome, Steps, Ticket } from "./rounds.js";
import { filesIn, isDamage, readState, saveState, tidy } from "./state.js";
import { Workspace } from "./workspace.js";

/** What follows a round: another with so many parts, or the result. */
export type Next<State, Report> = { report?: Report; isStopped?: boolean } & (
  { state: State; parts: number } | { result: FileRef }
);

/** What a kind of job does. All that it knows is in its state, which is JSON, and in the files which that names. */
export interface JobKind<State, Report = unknown> {
  part(workspace: Workspace, state: State, index: number): Promise<FileRef>;
  /** The first call has no results. */
  join(workspace: Workspace, state: State, outcome: Outcome): Promise<Next<State, Report>>;
  /** Ends any threads that it keeps from one step to the next. */
  close(): void;
}

/** The first sentence of an error about a file, without the advice that suits a user's own files. */
export const causeOf = ({ reason }: InputError): string => reason.replace(/(?<=\.) .*/, "");

export const RUN_AGAIN = "Run the command again: it goes on from its last good state.";

function withAdvice(error: unknown, folder: string): unknown {
  if (error instanceof LimitError && error.message.startsWith(folder)) {
    return new LimitError(`${error.message} ${RUN_AGAIN}`);
  }
  if (!(error instanceof InputError && error.file?.startsWith(`${folder}/`))) return error;
  return new InputError(`${isDamage(error) ? causeOf(error) : error.reason} ${RUN_AGAIN}`, { file: error.file });
}

export async function inWorkspace<Result>(workspace: Workspace, work: (workspace: Workspace) => Promise<Result>) {
  try {
    return await work(workspace);
  } catch (error) {
    throw withAdvice(error, workspace.folder);
  } finally {
    await workspace.close();
  }
}

export async function isResultAt(platform: Platform, { state }: Ticket, path: string): Promise<boolean> {
  const opening = platform.open(path).then((input) => TensorReader.open(platform, input, 0));
  return opening.then((file) => file.digest === state.digest && file.verify().then(() => true)).catch(() => false);
}

export function stepsOf<State>(platform: Platform, kind: JobKind<State>): Steps {
  const step = <Result>({ folder, round }: Ticket, work: (workspace: Workspace) => Promise<Result>) =>
    inWorkspace(new Workspace(platform, folder, round + 1), work);
  return {
    part: (ticket, index) =>
      step(ticket, async (workspace) => {
        const saved = await readState(workspace, ticket.state);
        // Only now is it certain which attempt at the join counts.
        if (index === 0 && !ticket.isStopped) await tidy(workspace, ticket, saved);
        return kind.part(workspace, saved.state as State, index);
      }),

    join: (ticket, outcome) =>
      step(ticket, async (workspace) => {
        const { identity, state } = await readState(workspace, ticket.state);
        const earlier = filesIn([ticket.state, state]);
        const { report, isStopped, ...next } = await kind.join(workspace, state as State, outcome);
        const following = { kind: ticket.kind, job: ticket.job, round: ticket.round + 1, report, isStopped };
        if ("result" in next) {
          await workspace.flush([next.result]);
          return { ...following, folder: ticket.folder, state: next.result, parts: 0, isDone: true };
        }
        return saveState(workspace, {
          identity,
          ticket: { ...following, parts: next.parts },
          state: next.state,
          earlier,
        });
      }),

    publish: (ticket, output) =>
      step(ticket, async (workspace) => {
        const result = workspace.pathOf(ticket.state.file);
        if (await platform.exists(result)) await platform.disk!.move(result, output);
        else if (!(await isResultAt(platform, ticket, output))) {
          throw new InputError("the job's result is gone.", { file: result });
        }
        if (!ticket.isStopped) await workspace.clear();
      }),
  };
}
