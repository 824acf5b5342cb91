import { InputError, KbvecError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import { digestOf } from "../formats/stored/checksums.js";
import { damaged, elementCount } from "../formats/stored/header.js";
import { labelTensors } from "../formats/stored/label-tensors.js";
import { openTensorFile } from "../formats/stored/reader.js";
import { flat } from "../formats/stored/tensors.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import type { Settings } from "../models/settings.js";
import { shapeOf, storedSettings } from "../models/store.js";
import { parameterShape, type Weights } from "../models/weights.js";
import type { TrainingData } from "./data.js";
import type { Request, TrainOptions } from "./options.js";
import type { RunState } from "./run.js";
import { STAGES } from "./schedule.js";

const CHECKPOINT_SECONDS = 60;

/** All that a run needs to go on as if it had never stopped. */
export interface Snapshot {
  settings: Settings;
  state: RunState;
  weights: Weights;
  best?: Weights;
  optimizer: Float32Array;
}

export async function fingerprint(platform: Platform, data: TrainingData): Promise<string> {
  const { entities, relations, facts, valid, test, start } = data;
  const labels = [entities, relations].flatMap((each) => Object.values(labelTensors("", each)).map(({ data }) => data));
  const parts = [...labels, facts, valid, test, ...(start ? [start.ids, start.rows] : [])];
  const digests = parts.map(async (part) => `${part.length}:${await digestOf(platform, part)}`);
  return (await Promise.all(digests)).join(" ");
}

function isRunState(value: unknown, { updates, schedule }: Settings, isTimed: boolean): value is RunState {
  const { stage, cursor, ends, seconds, declines } = (value ?? {}) as RunState;
  if (!Array.isArray(ends) || !(seconds >= 0)) return false;
  const areCounts = [stage, declines, cursor?.batches, cursor?.updates, ...ends].every(
    (count) => Number.isSafeInteger(count) && count >= 0,
  );
  const last = isTimed ? Infinity : (schedule?.ends.at(-1) ?? updates);
  return areCounts && (isTimed || ends.length === STAGES) && ends.every((end, at) => end <= (ends[at + 1] ?? last));
}

/** The checkpoint that lies beside an output. It belongs to one graph and one request. */
export class Checkpoint {
  readonly path: string;
  /** Whether the file is this run's. */
  exists = false;
  #savedAt = performance.now();

  constructor(
    private readonly platform: Platform,
    output: string,
    private readonly data: TrainingData,
    private readonly request: Request,
    private readonly options: TrainOptions,
  ) {
    this.path = `${output}.checkpoint`;
  }

  /** A checkpoint of this very run is always taken up: it leads to the same bytes, sooner. */
  async find(): Promise<Snapshot | undefined> {
    const { resume, onNotice } = this.options;
    try {
      const snapshot = await this.#read();
      if (snapshot) onNotice?.(`Resuming from ${this.path}, after ${snapshot.state.cursor.updates} updates.`);
      else if (resume) onNotice?.(`There is no ${this.path}, so training starts from the beginning.`);
      return snapshot;
    } catch (error) {
      if (resume || !(error instanceof InputError)) throw error;
      onNotice?.(`${this.path} is not this run's, and will be replaced.`);
      return undefined;
    }
  }

  /** A run that stops brings up to date the checkpoint that it has. */
  isDue(isStopping: boolean): boolean {
    const seconds = (performance.now() - this.#savedAt) / 1000;
    return seconds >= (this.options.checkpointEvery ?? CHECKPOINT_SECONDS) || (isStopping && this.exists);
  }

  /** A checkpoint that cannot be written is no reason to lose the run. */
  async keep(snapshot: Snapshot): Promise<void> {
    await this.#write(snapshot).catch((error) => {
      if (!(error instanceof KbvecError)) throw error;
      this.options.onNotice?.(`${error.message} Training goes on without this checkpoint.`);
    });
    this.#savedAt = performance.now();
  }

  remove(): Promise<void> {
    return this.platform.remove(this.path);
  }

  /** Undefined where there is none. One that is damaged, or of other data or settings, is an `InputError`. */
  async #read(): Promise<Snapshot | undefined> {
    if (!(await this.platform.exists(this.path))) return undefined;
    const file = await openTensorFile(this.platform, this.path);
    const refuse = (cause: string) =>
      new InputError(`this ${cause}. Repeat the command that wrote it, or leave out --resume to start afresh.`, {
        file: this.path,
      });
    if (file.kind !== "checkpoint") throw refuse("is not a checkpoint");
    const { data, request } = file.metadata as { data: string; request?: Request };
    const names = Object.keys({ ...request, ...this.request }) as (keyof Request)[];
    const changed = names.filter((name) => JSON.stringify(request?.[name]) !== JSON.stringify(this.request[name]));
    if (changed.length > 0) throw refuse(`checkpoint was made with other settings (${changed.join(", ")})`);
    if (data !== (await fingerprint(this.platform, this.data))) throw refuse("checkpoint was made from other data");

    const settings = storedSettings(file);
    const { state } = file.metadata;
    if (!isRunState(state, settings, this.request.time !== undefined))
      throw damaged(this.path, "its place in the schedule is not valid");
    const shape = shapeOf({ ...this.data, settings });
    const read = (name: string, length: number) => file.read(name, Float32Array, [length]);
    const readWeights = async (prefix: string) => ({
      entities: await read(`${prefix}entities`, shape.entityCount * shape.dim),
      parameters: await read(`${prefix}parameters`, elementCount(parameterShape(shape))),
    });
    const rows = settings.recipe === "paper" ? 0 : shape.entityCount + 2 * shape.relationCount;
    const best = file.has("best.entities") ? await readWeights("best.") : undefined;
    const snapshot = {
      settings,
      state,
      weights: await readWeights(""),
      best,
      optimizer: await read("optimizer", rows),
    };
    this.exists = true;
    return snapshot;
  }

  async #write({ settings, state, weights, best, optimizer }: Snapshot): Promise<void> {
    await writeTensorFile(this.platform, this.path, {
      kind: "checkpoint",
      metadata: { data: await fingerprint(this.platform, this.data), request: this.request, settings, state },
      tensors: {
        entities: flat(weights.entities),
        parameters: flat(weights.parameters),
        optimizer: flat(optimizer),
        ...(best && { "best.entities": flat(best.entities), "best.parameters": flat(best.parameters) }),
      },
    });
    this.exists = true;
  }
}
