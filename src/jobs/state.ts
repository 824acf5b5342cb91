// A job's state between rounds, as a file that names all the files that the job still needs.
import { InputError } from "../core/errors.js";
import type { FileRef, Ticket } from "./rounds.js";
import type { Entry, Workspace } from "./workspace.js";

export interface Saved {
  /** Stands for the job's data and settings. */
  identity: string;
  ticket: Omit<Ticket, "state" | "folder">;
  /** Anything that JSON holds. Every `FileRef` in it is kept. */
  state: unknown;
  /** The state before and its files, to go back to if one of this state's is damaged. */
  earlier: FileRef[];
}

export function filesIn(value: unknown): FileRef[] {
  if (typeof value !== "object" || value === null) return [];
  return "file" in value && "digest" in value ? [value as FileRef] : Object.values(value).flatMap(filesIn);
}

export async function saveState(workspace: Workspace, saved: Saved): Promise<Ticket> {
  await workspace.flush(filesIn(saved.state));
  const state = await workspace.write(saved.ticket.isStopped ? "ending" : "state", { metadata: { ...saved } });
  await workspace.flush([state]);
  return { ...saved.ticket, folder: workspace.folder, state };
}

export async function readState(workspace: Workspace, state: { file: string; digest?: number }): Promise<Saved> {
  return (await workspace.open(state)).metadata as unknown as Saved;
}

/** Removes what earlier rounds and failed attempts left. Later rounds' files stay, so a late call does no harm. */
export async function tidy(workspace: Workspace, ticket: Ticket, saved: Saved): Promise<void> {
  const needed = new Set(filesIn([ticket.state, saved]).map(({ file }) => file));
  await workspace.remove(({ file, round }) => round <= ticket.round && !needed.has(file));
}

/** A file that the system refuses, as for its owner, may well be sound. */
export const isDamage = ({ reason }: InputError): boolean => !/^cannot (read|write): (?!EIO)/.test(reason);

/** The latest comes first. */
export async function statesIn(workspace: Workspace): Promise<Entry[]> {
  return (await workspace.entries()).filter(({ role }) => role === "state").sort((a, b) => b.round - a.round);
}

/** The latest state whose files are all sound. `onDamage` is told why any later one is passed over. */
export async function findGoodState(workspace: Workspace, onDamage: (error: InputError) => void) {
  const verified = new Set<string>();
  for (const { file } of await statesIn(workspace)) {
    try {
      const saved = await readState(workspace, { file });
      for (const needed of filesIn(saved.state)) {
        if (!verified.has(needed.file)) await (await workspace.open(needed)).verify();
        verified.add(needed.file);
      }
      const { digest } = await workspace.open({ file });
      const ticket: Ticket = { ...saved.ticket, folder: workspace.folder, state: { file, digest } };
      return { identity: saved.identity, ticket };
    } catch (error) {
      if (!(error instanceof InputError && isDamage(error))) throw error;
      onDamage(error);
    }
  }
  return undefined;
}

/** All states share the job's data, so damage there leaves none good. `stage` writes that anew, and it takes the old names. */
export async function restoreData(workspace: Workspace, identity: string, stage: () => Promise<unknown>) {
  const states = await Promise.allSettled(
    (await statesIn(workspace)).map(({ file }) => readState(workspace, { file })),
  );
  const saved = states.find((state) => state.status === "fulfilled")?.value;
  if (saved?.identity !== identity) return false;
  const fresh = filesIn(await stage());
  await workspace.flush(fresh);
  await workspace.close();
  for (const { file, digest } of filesIn(saved.state).filter(({ file }) => file.startsWith("0-"))) {
    const at = fresh.findIndex((twin) => twin.digest === digest);
    if (at >= 0)
      await workspace.platform.disk!.move(workspace.pathOf(fresh.splice(at, 1)[0].file), workspace.pathOf(file));
  }
  return true;
}
