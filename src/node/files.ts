import { access, constants, open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../core/errors.js";
import type { Files, Input, Source } from "../core/io.js";
import { guardChunks, openSource } from "../core/sources.js";
import { explainFailure, notAFile } from "./failures.js";
import { holdFile } from "./held-file.js";
import { removeFile, writeAll } from "./writing.js";

export { checkWritable } from "./writing.js";

const READ_BYTES = 1 << 18;

/** A path, or a source that is not on this machine's disks. */
function locate(source: Source): Source {
  const located =
    typeof source === "string" && /^(https?|file):\/\//i.test(source) && URL.canParse(source)
      ? new URL(source)
      : source;
  if (!(located instanceof URL && located.protocol === "file:")) return located;
  try {
    return fileURLToPath(located);
  } catch {
    throw new InputError("this URL names no file here. Give a path, or file:/// and an absolute one.", {
      file: located.href,
    });
  }
}

/** The file is open only while it is being read, so an input that nobody reads holds nothing. */
async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  yield* (await open(path)).createReadStream({ highWaterMark: READ_BYTES });
}

async function readSlice(path: string, start: number, end: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.max(0, end - start));
  await using handle = await open(path);
  let filled = 0;
  while (filled < bytes.length) {
    const { bytesRead } = await handle.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30), start + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

async function openPath(path: string, signal?: AbortSignal): Promise<Input> {
  const fail = (error: unknown): never => {
    throw explainFailure(error, path, "read");
  };
  const stats = await stat(path).catch(fail);
  if (stats.isDirectory()) throw notAFile(path, "read");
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

  write: (target, chunks, isFlushed) => writeAll([[target, chunks]], isFlushed),
  writeAll,
  remove: removeFile,
};
