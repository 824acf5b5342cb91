import crc from "crc-32";
import { InputError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import { openTensorFile, type Tensor, writeTensorFile } from "../formats/tensor-file.js";
import type { Settings } from "../models/settings.js";
import type { Weights } from "../models/weights.js";
import type { TrainingData } from "./data.js";
import type { Request } from "./options.js";
import type { RunState } from "./run.js";

/** All that a run needs to go on as if it had never stopped. */
export interface Snapshot {
  settings: Settings;
  state: RunState;
  weights: Weights;
  best?: Weights;
  optimizer: Float32Array;
}

const flat = (data: Float32Array): Tensor => ({ shape: [data.length], data });

function fingerprint(platform: Platform, { entities, relations, facts, valid, test, start }: TrainingData): string {
  const parts = [
    entities.pack().bytes,
    relations.pack().bytes,
    facts,
    valid,
    test,
    ...(start ? [start.ids, start.rows] : []),
  ];
  const checksum = platform.crc32 ?? crc.buf;
  return parts
    .map((part) => `${part.length}:${checksum(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)) >>> 0}`)
    .join(" ");
}

/** The checkpoint that lies beside an output. It belongs to one graph and one request. */
export class Checkpoint {
  readonly path: string;
  /** Whether the file is this run's. */
  exists = false;

  constructor(
    private readonly platform: Platform,
    output: string,
    private readonly data: TrainingData,
    private readonly request: Request,
  ) {
    this.path = `${output}.checkpoint`;
  }

  /** Undefined where there is none. One that is damaged, or of other data or settings, is an `InputError`. */
  async read(): Promise<Snapshot | undefined> {
    if (!(await this.platform.exists(this.path))) return undefined;
    const file = await openTensorFile(this.platform, this.path);
    const refuse = (cause: string) =>
      new InputError(`this ${cause}. Repeat the command that wrote it, or leave out --resume to start afresh.`, {
        file: this.path,
      });
    if (file.kind !== "checkpoint") throw refuse("is not a checkpoint");
    const { data, request, settings, state } = file.metadata as { data: string; request: Request } & Omit<
      Snapshot,
      "weights" | "optimizer"
    >;
    const names = Object.keys({ ...request, ...this.request }) as (keyof Request)[];
    const changed = names.filter((name) => JSON.stringify(request[name]) !== JSON.stringify(this.request[name]));
    if (changed.length > 0) throw refuse(`checkpoint was made with other settings (${changed.join(", ")})`);
    if (data !== fingerprint(this.platform, this.data)) throw refuse("checkpoint was made from other data");

    const read = (name: string) => file.read(name, Float32Array);
    const readWeights = async (prefix: string) => ({
      entities: await read(`${prefix}entities`),
      parameters: await read(`${prefix}parameters`),
    });
    const best = file.has("best.entities") ? await readWeights("best.") : undefined;
    this.exists = true;
    return { settings, state, weights: await readWeights(""), best, optimizer: await read("optimizer") };
  }

  async write({ settings, state, weights, best, optimizer }: Snapshot): Promise<void> {
    await writeTensorFile(this.platform, this.path, {
      kind: "checkpoint",
      metadata: { data: fingerprint(this.platform, this.data), request: this.request, settings, state },
      tensors: {
        entities: flat(weights.entities),
        parameters: flat(weights.parameters),
        optimizer: flat(optimizer),
        ...(best && { "best.entities": flat(best.entities), "best.parameters": flat(best.parameters) }),
      },
    });
    this.exists = true;
  }

  remove(): Promise<void> {
    return this.platform.remove(this.path);
  }
}
