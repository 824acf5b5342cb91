import { rmSync, type Stats } from "node:fs";
import { access, constants, open, readdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { InputError, LimitError } from "../core/errors.js";
import type { Chunks, Files, Input, Source } from "../core/io.js";
import { guardChunks, openSource, writeStream } from "../core/sources.js";
import { holdFile } from "./held-file.js";

const READ_BYTES = 1 << 18;

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "part of the path is a file, not a folder",
  ENAMETOOLONG: "the name is too long",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is larger than the system allows",
};

/** A failed system call as one sentence that names the file. Any other error passes through. */
export function explainFailure(error: unknown, file: string, action: "read" | "write"): unknown {
  const { code, syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  if (code === "ENOENT") {
    return new InputError(action === "read" ? "no such file or folder." : "cannot write: its folder does not exist.", {
      file,
    });
  }
  const reason = `cannot ${action}: ${CAUSES[code] ?? message}.`;
  const full = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG";
  return full ? new LimitError(`${file}: ${reason}`) : new InputError(reason, { file });
}

/** A path, or a source that is not on this machine's disks. */
function locate(source: Source): Source {
  const located =
    typeof source === "string" && /^(https?|file):\/\//i.test(source) && URL.canParse(source)
      ? new URL(source)
      : source;
  return located instanceof URL && located.protocol === "file:" ? fileURLToPath(located) : located;
}

/** The file is open only while it is being read, so an input that nobody reads holds nothing. */
async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  yield* (await open(path)).createReadStream({ highWaterMark: READ_BYTES });
}

async function readSlice(path: string, start: number, end: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.max(0, end - start));
  const handle = await open(path);
  try {
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await handle.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30), start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await handle.close();
  }
}

async function openPath(path: string, signal?: AbortSignal): Promise<Input> {
  const fail = (error: unknown): never => {
    throw explainFailure(error, path, "read");
  };
  const stats = await stat(path).catch(fail);
  if (stats.isDirectory()) throw new InputError(`cannot read: ${CAUSES.EISDIR}.`, { file: path });
  await access(path, constants.R_OK).catch(fail);
  const input = { name: path, chunks: guardChunks(path, readChunks(path), signal) };
  if (!stats.isFile()) return input;
  return {
    ...input,
    size: stats.size,
    slice: (start, end) => readSlice(path, start, Math.min(end, stats.size)).catch(fail),
    hold: () => holdFile(path, fail),
  };
}

/** Where a path's bytes really go, past any link, and what is there now. */
export async function destination(path: string): Promise<{ real: string; stats?: Stats }> {
  if (path === "") throw new InputError("The path to write to is empty.");
  const stats = await stat(path).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  if (stats?.isDirectory() || /[/\\]$/.test(path))
    throw new InputError(`cannot write: ${CAUSES.EISDIR}.`, { file: path });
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
    if (pid && hasEnded(Number(pid))) await rm(join(dirname(path), name)).catch(() => {});
  }
}

/** The temporary files being written, which `process.exit` would leave. */
const unfinished = new Set<string>();
const removeUnfinished = () => unfinished.forEach((path) => rmSync(path, { force: true }));

async function writePath(path: string, chunks: Chunks): Promise<void> {
  const { real, stats } = await destination(path);
  // A rename would replace a pipe or a device, such as /dev/null, with a file.
  if (stats && !stats.isFile()) return writeFile(real, chunks);
  const temporary = temporaryName(real);
  const handle = await open(temporary, "wx", stats?.mode);
  if (unfinished.add(temporary).size === 1) process.on("exit", removeUnfinished);
  try {
    try {
      await writeFile(handle, chunks);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, real);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  } finally {
    unfinished.delete(temporary);
    if (unfinished.size === 0) process.off("exit", removeUnfinished);
  }
}

/** Fails now if `files.write` would fail to start, so that a long job does not find out at its end. */
export async function checkWritable(path: string): Promise<void> {
  if (path === "-") return;
  try {
    const { real, stats } = await destination(path);
    if (stats && !stats.isFile()) return;
    const temporary = temporaryName(real);
    await writeFile(temporary, "", { flag: "wx" });
    await rm(temporary);
    await removeLeftovers(real);
  } catch (error) {
    throw explainFailure(error, path, "write");
  }
}

/** Node's files. As a source `-` is standard input, and as a target standard output. */
export const files: Files = {
  async open(source, signal) {
    signal?.throwIfAborted();
    const located = locate(source);
    if (located === "-") return { name: "<stdin>", chunks: guardChunks("<stdin>", process.stdin, signal) };
    return typeof located === "string" ? openPath(located, signal) : openSource(located, signal);
  },

  async list(source) {
    const path = locate(source);
    if (typeof path !== "string" || path === "-") return undefined;
    try {
      if (!(await stat(path)).isDirectory()) return undefined;
      return (await readdir(path)).sort().map((name) => join(path, name));
    } catch (error) {
      throw explainFailure(error, path, "read");
    }
  },

  async write(target, chunks) {
    if (typeof target !== "string") return writeStream(target, chunks);
    if (target === "-") return pipeline(chunks, process.stdout, { end: false });
    await writePath(target, chunks).catch((error) => Promise.reject(explainFailure(error, target, "write")));
  },

  async remove(path) {
    await rm(path, { force: true }).catch((error) => Promise.reject(explainFailure(error, path, "write")));
    await removeLeftovers(path);
  },
};
