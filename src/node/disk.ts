import { randomUUID } from "node:crypto";
import { createReadStream, rmSync } from "node:fs";
import { chmod, mkdir, open, realpath, rename, rm, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.js";
import type { Disk, JobPlace } from "../core/platform.js";
import { explainFailure } from "./failures.js";
import { lockFile } from "./lock.js";
import { destination, writeAll } from "./writing.js";

const LOCK = "kbvec.lock";

const failing = (path: string) => (error: unknown) => Promise.reject(explainFailure(error, path, "write"));

async function fileAt(output?: string): Promise<string | undefined> {
  if (output === undefined || output === "-") return undefined;
  const { real, stats } = await destination(output);
  return stats && !stats.isFile() ? undefined : join(await realpath(dirname(real)), basename(real));
}

async function placeBeside(output: string): Promise<JobPlace> {
  const folder = `${output}.parts`;
  await disk.makeFolder(folder);
  const lock = await lockFile(join(folder, LOCK));
  if (!lock) {
    throw new InputError("another command is writing this. Wait for it, end it, or choose another output.", {
      file: output,
    });
  }
  return {
    output,
    folder,
    async [Symbol.asyncDispose]() {
      lock[Symbol.dispose]();
      await disk.removeFolder(folder);
    },
  };
}

async function temporaryPlace(): Promise<JobPlace> {
  const folder = join(tmpdir(), `kbvec-${randomUUID()}`);
  await mkdir(folder, { mode: 0o700 }).catch(failing(folder));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  process.on("exit", discard);
  return {
    folder,
    async [Symbol.asyncDispose]() {
      process.off("exit", discard);
      await rm(folder, { recursive: true }).catch(() => {});
    },
  };
}

export const disk: Disk = {
  async placeJob(path) {
    const output = await fileAt(path).catch(failing(path!));
    return output ? placeBeside(output) : temporaryPlace();
  },

  makeFolder: async (path) => void (await mkdir(path, { recursive: true }).catch(failing(path))),

  async removeFolder(path) {
    await rm(join(path, LOCK)).catch(() => {});
    await rmdir(path).catch(() => {});
  },

  async flush(path) {
    await using handle = await open(path, "r+").catch(failing(path));
    await handle.sync().catch(failing(path));
  },

  async move(from, to) {
    const { stats } = await destination(to).catch(failing(to));
    if (stats) await chmod(from, stats.mode).catch(failing(to));
    await rename(from, to).catch(async (error) => {
      // A job's folder may be a link to a larger disk.
      if (error.code !== "EXDEV") return failing(to)(error);
      await writeAll([[to, createReadStream(from)]]);
      await rm(from).catch(failing(from));
    });
  },
};
