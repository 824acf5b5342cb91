// Files and folders are written under a temporary name and then renamed, so a path has all of the new or all of the old.
import { readdirSync, renameSync, rmSync, type Stats } from "node:fs";
import { access, constants, mkdir, open, readdir, realpath, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { crc32 } from "node:zlib";
import { InputError } from "../core/errors.js";
import type { Chunks, Output } from "../core/io.js";
import { writeStream } from "../core/sources.js";
import { explainFailure, notAFile } from "./failures.js";

const explained = <Result>(path: string, work: Promise<Result>): Promise<Result> =>
  work.catch((error) => Promise.reject(explainFailure(error, path, "write")));

const ifPresent = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
  work.catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));

const emptyPath = () => new InputError("The path to write to is empty.");

/** Where a path's bytes really go, past any link, and what is there now. */
export async function destination(path: string): Promise<{ real: string; stats?: Stats }> {
  if (path === "") throw emptyPath();
  const stats = await ifPresent(stat(path));
  if (stats?.isDirectory() || /[/\\]$/.test(path)) throw notAFile(path, "write");
  if (stats) await access(path, constants.W_OK);
  return { real: stats?.isFile() ? await realpath(path) : path, stats };
}

/** How the temporary names of one path start. A long name is cut, so a checksum tells it from others. */
const temporaryPrefix = (path: string) => `.${basename(path).slice(0, 40)}.${crc32(basename(path)).toString(36)}.`;

/** A hidden name beside the path, so that a rename to the path stays on one disk. */
export function temporaryName(path: string): string {
  return join(dirname(path), `${temporaryPrefix(path)}${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Removes what processes left behind that were killed while they wrote this path. */
async function removeLeftovers(path: string): Promise<void> {
  const prefix = temporaryPrefix(path);
  for (const name of await readdir(dirname(path)).catch(() => [])) {
    const pid = name.startsWith(prefix) && /^(\d+)-\w*\.tmp$/.exec(name.slice(prefix.length))?.[1];
    if (pid && hasEnded(Number(pid))) await rm(join(dirname(path), name), { recursive: true }).catch(() => {});
  }
}

/** The temporary paths in use, which `process.exit` would leave. */
const unfinished = new Set<string>();
const discardUnfinished = () => unfinished.forEach((path) => rmSync(path, { recursive: true, force: true }));

type Stager = (real: string) => string;

/** Runs `work`, and then removes whatever still lies at a temporary name that it took from `stage`. */
async function staging(work: (stage: Stager) => Promise<void>): Promise<void> {
  const taken: string[] = [];
  try {
    await work((real) => {
      const temporary = temporaryName(real);
      taken.push(temporary);
      if (unfinished.add(temporary).size === 1) process.on("exit", discardUnfinished);
      return temporary;
    });
  } finally {
    for (const path of taken) unfinished.delete(path);
    if (unfinished.size === 0) process.off("exit", discardUnfinished);
    await Promise.allSettled(taken.map((path) => rm(path, { recursive: true })));
  }
}

async function writeNewFile(path: string, chunks: Chunks, mode?: number, isFlushed = true): Promise<void> {
  await using handle = await open(path, "wx", mode);
  await writeFile(handle, chunks);
  if (isFlushed) await handle.sync();
}

/** Gives the step that puts the file in place, where it needs one. */
async function stageFile(
  path: string,
  chunks: Chunks,
  stage: Stager,
  isFlushed: boolean,
): Promise<(() => void) | void> {
  const { real, stats } = await destination(path);
  // A rename would replace a pipe or a device, such as /dev/null, with a file.
  if (stats && !stats.isFile()) return writeFile(real, chunks);
  const temporary = stage(real);
  await writeNewFile(temporary, chunks, stats?.mode, isFlushed);
  return () => renameSync(temporary, real);
}

/** No path changes until all of the outputs are whole. */
export function writeAll(outputs: readonly Output[], isFlushed = true): Promise<void> {
  return staging(async (stage) => {
    const renames: [path: string, rename: (() => void) | void][] = [];
    for (const [target, chunks] of outputs) {
      if (typeof target !== "string") await writeStream(target, chunks);
      else if (target === "-") await pipeline(chunks, process.stdout, { end: false });
      else renames.push([target, await explained(target, stageFile(target, chunks, stage, isFlushed))]);
    }
    for (const [path, putInPlace] of renames) {
      try {
        putInPlace?.();
      } catch (error) {
        throw explainFailure(error, path, "write");
      }
    }
  });
}

/** Fails now if writing the path would fail to start, so that a long job does not find out at its end. */
export async function checkWritable(path: string): Promise<void> {
  if (path === "-") return;
  const { real, stats } = await explained(path, destination(path));
  if (stats && !stats.isFile()) return;
  await removeLeftovers(real);
  await explained(
    path,
    staging((stage) => writeFile(stage(real), "", { flag: "wx" })),
  );
}

export async function removeFile(path: string): Promise<void> {
  await explained(path, rm(path, { force: true }));
  await removeLeftovers(path);
}

/** Runs `fill` on a hidden folder, and gives it the step that puts what is there into `folder`, which must be new or empty. */
function stageFolder(folder: string, fill: (staged: string, putInPlace: () => void) => Promise<void>): Promise<void> {
  const work = staging(async (stage) => {
    if (folder === "") throw emptyPath();
    const exists = await ifPresent(stat(folder));
    // One that exists is filled, not replaced: it may be private, a mount, or the folder that a shell is in.
    const place = exists ? resolve(folder, "files") : resolve(folder);
    await removeLeftovers(place);
    if (exists && (await readdir(folder)).length > 0) {
      throw new InputError("the folder is not empty. Name a new one, or empty it first.", { file: folder });
    }
    const staged = stage(place);
    await mkdir(staged);
    await fill(staged, () => {
      if (exists) for (const name of readdirSync(staged)) renameSync(join(staged, name), join(folder, name));
      else renameSync(staged, place);
    });
  });
  return explained(folder, work);
}

/** Fails now if `writeFolder` would fail to start. */
export const checkFolder = (folder: string): Promise<void> => stageFolder(folder, async () => {});

/** Writes files into a new or empty folder. None appears there until all are whole. */
export function writeFolder(folder: string, contents: Iterable<[name: string, chunks: Chunks]>): Promise<void> {
  return stageFolder(folder, async (staged, putInPlace) => {
    for (const [name, chunks] of contents) {
      await mkdir(dirname(join(staged, name)), { recursive: true });
      await writeNewFile(join(staged, name), chunks);
    }
    putInPlace();
  });
}
