import { randomUUID } from "node:crypto";
import { chmod, mkdir, open, realpath, rename, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Disk } from "../core/platform.js";
import { explainFailure } from "./failures.js";
import { destination } from "./writing.js";

const failing = (path: string) => (error: unknown) => Promise.reject(explainFailure(error, path, "write"));

async function fileAt(output?: string): Promise<string | undefined> {
  if (output === undefined || output === "-") return undefined;
  const { real, stats } = await destination(output);
  return stats && !stats.isFile() ? undefined : join(await realpath(dirname(real)), basename(real));
}

export const disk: Disk = {
  async placeJob(path) {
    const output = await fileAt(path).catch(failing(path!));
    if (output) return { output, folder: `${output}.parts` };
    const folder = join(tmpdir(), `kbvec-${randomUUID()}`);
    await mkdir(folder, { mode: 0o700 }).catch(failing(folder));
    return { folder };
  },

  makeFolder: async (path) => void (await mkdir(path, { recursive: true }).catch(failing(path))),

  removeFolder: (path) => rmdir(path).catch(() => {}),

  async flush(path) {
    await using handle = await open(path, "r+").catch(failing(path));
    await handle.sync().catch(failing(path));
  },

  async move(from, to) {
    const { stats } = await destination(to).catch(failing(to));
    if (stats) await chmod(from, stats.mode).catch(failing(to));
    await rename(from, to).catch(failing(to));
  },
};
