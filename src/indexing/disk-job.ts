// The schedule as a job on disk, whose shelf is the job's folder.
import { InputError } from "../core/errors.js";
import type { Floats } from "../core/floats.js";
import type { Progress } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { readLabels } from "../formats/stored/label-tensors.js";
import { flat } from "../formats/stored/tensors.js";
import type { FileRef } from "../jobs/rounds.js";
import type { JobKind } from "../jobs/steps.js";
import type { Workspace } from "../jobs/workspace.js";
import { Attachments } from "../vectors/attachments.js";
import { toTensorFile } from "../vectors/store.js";
import { Job, type JobOptions } from "./job.js";
import { readPairs } from "./pairs-file.js";
import { Partitioning } from "./partitioning.js";
import { Schedule, type Shelf, type Standing } from "./schedule.js";
import type { Settings } from "./settings.js";

export interface State extends Standing<FileRef> {
  settings: Settings;
  labels: number;
  /** The labels, with their keys, counts and kinds. */
  vocabulary: FileRef;
  /** All of the result that is known beforehand: its attachments and its metadata. */
  frame: FileRef;
  /** One for each partition. */
  pairs: FileRef[];
}

function shelfOf(workspace: Workspace, state: State): Shelf<FileRef> {
  const vocabulary = () => workspace.open(state.vocabulary);
  return {
    put(role, arrays) {
      const tensors = Object.fromEntries(Object.entries(arrays).map(([name, data]) => [name, flat(data)]));
      return workspace.write(role, { tensors });
    },
    get: async (ref, name): Promise<Floats> => (await workspace.open(ref)).floats(name, undefined, 0),
    keys: async () => (await vocabulary()).read("keys", Uint32Array),
    async tallies() {
      const file = await vocabulary();
      return { counts: await file.read("counts", Uint32Array), kinds: await file.read("kinds", Uint8Array) };
    },
    pairsOf: async (partition) => readPairs(await workspace.open(state.pairs[partition])),
  };
}

async function writeVectors(workspace: Workspace, state: State, schedule: Schedule, results: FileRef[]) {
  const shelf = shelfOf(workspace, state);
  const labels = await readLabels(await workspace.open(state.vocabulary), "labels");
  const { table, empty } = await schedule.finish(shelf, results, { labels, ...(await shelf.tallies()) });
  if (table.labels.size === 0) throw new InputError("No label has a context to learn from. Give more text or facts.");
  const frame = await workspace.open(state.frame);
  const metadata = { ...frame.metadata, input: { ...(frame.metadata.input as object), emptyLabels: empty } };
  const attachments = Attachments.storedIn(frame, frame.names);
  return workspace.write("vectors", await toTensorFile({ ...table, attachments, metadata }));
}

export function accumulationJob(platform: Platform, options: JobOptions): JobKind<State, Progress> {
  let kept: Schedule | undefined;
  function scheduleOf({ settings, labels, pairs }: State): Schedule {
    const job = new Job(platform, settings, options);
    return (kept ??= new Schedule(job, new Partitioning(labels, job.budget.bandLabels, pairs.length)));
  }
  return {
    part: (workspace, state, index) => scheduleOf(state).part(shelfOf(workspace, state), state, index),

    async join(workspace, state, { results }) {
      const schedule = scheduleOf(state);
      const parts = state.pairs.length;
      if (results.length === 0) return { state, parts, report: { stage: schedule.stageOf(0), fraction: 0 } };
      const report = { stage: schedule.stageOf(state.round), fraction: 1 };
      if (state.round === schedule.rounds - 1) {
        return { report, result: await writeVectors(workspace, state, schedule, results) };
      }
      const next = await schedule.join(shelfOf(workspace, state), state, results);
      return { report, parts, state: { ...state, whitening: undefined, ...next } };
    },

    close: () => kept?.stop(),
  };
}
