import type { Platform } from "../core/platform.js";
import { damaged } from "../formats/stored/header.js";
import { TensorReader } from "../formats/stored/reader.js";
import type { TensorFile } from "../formats/stored/tensors.js";
import { writeTensorFile } from "../formats/stored/writer.js";
import type { FileRef } from "./rounds.js";

/** A job's own files, and those half-written. Whatever else lies in its folder is left alone. */
const OWN_NAME = /(?<=[/\\])\.?(\d+)-([a-z]+)-[0-9a-f]{8}\.safetensors(\.[\w.-]+\.tmp)?$/;

export interface Entry {
  file: string;
  round: number;
  /** The word that `write` was given. A half-written file has none. */
  role?: string;
}

/** A job's folder, as one attempt at a step sees it. Call `close` when the step is over. */
export class Workspace {
  readonly #readers = new Map<string, Promise<TensorReader>>();

  /** What it writes belongs to `round`. */
  constructor(
    readonly platform: Platform,
    readonly folder: string,
    private readonly round = 0,
  ) {}

  pathOf(file: string): string {
    return `${this.folder}/${file}`;
  }

  /**
   * Writes a file under a name that no other attempt has. `role` is one lower-case word. The disk catches up while work
   * goes on.
   */
  async write(role: string, content: Partial<TensorFile>): Promise<FileRef> {
    const file = `${this.round}-${role}-${crypto.randomUUID().slice(0, 8)}.safetensors`;
    const whole = { kind: "part", metadata: {}, tensors: {}, ...content };
    const [{ platform }, path] = [this, this.pathOf(file)];
    const write: Platform["write"] = (target, chunks) => platform.write(target, chunks, false);
    const digest = await writeTensorFile({ ...platform, write }, path, whole);
    // Whatever fails here shows in `flush`, or in a checksum.
    platform.disk!.flush(path).catch(() => {});
    return { file, digest };
  }

  /** Waits until the disk has those of these files that belong to this round. */
  async flush(files: FileRef[]): Promise<void> {
    const fresh = new Set(files.map(({ file }) => file).filter((file) => file.startsWith(`${this.round}-`)));
    await Promise.all([...fresh].map((file) => this.platform.disk!.flush(this.pathOf(file))));
  }

  /** Blocks are checked as they are read. */
  async open({ file, digest }: { file: string; digest?: number }): Promise<TensorReader> {
    const { platform } = this;
    const opening =
      this.#readers.get(file) ??
      platform.open(this.pathOf(file)).then((input) => TensorReader.open(platform, input, 0));
    this.#readers.set(file, opening);
    const reader = await opening;
    if ((digest ?? reader.digest) !== reader.digest) throw damaged(reader.name, "it is not the one that was written");
    return reader;
  }

  async entries(): Promise<Entry[]> {
    const paths = (await this.platform.list(this.folder).catch(() => undefined)) ?? [];
    return paths.flatMap((path) => {
      const [file, round, role, isPartial] = OWN_NAME.exec(path) ?? [];
      return file ? { file, round: Number(round), role: isPartial ? undefined : role } : [];
    });
  }

  async remove(isUnwanted: (entry: Entry) => boolean): Promise<void> {
    for (const { file } of (await this.entries()).filter(isUnwanted)) await this.platform.remove(this.pathOf(file));
  }

  /** Removes the job's files, and the folder if that leaves it empty. */
  async clear(): Promise<void> {
    await this.remove(() => true);
    await this.platform.disk!.removeFolder(this.folder);
  }

  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(this.#readers.values())) {
      if (opened.status === "fulfilled") opened.value.close();
    }
    this.#readers.clear();
  }
}
