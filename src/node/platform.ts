import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { crc32 } from "node:zlib";
import type { Platform, WorkerHandle } from "../core/platform.js";
import { disk } from "./disk.js";
import { files } from "./files.js";
import { isFile } from "./paths.js";

function spawn(): WorkerHandle {
  // The caller's own flags, such as --input-type or a test runner's loader, are not for this script.
  const worker = new Worker(createRequire(import.meta.url).resolve("#worker"), { execArgv: [] });
  return {
    post: (message) => worker.postMessage(message),
    listen(onMessage, onFailure) {
      worker.on("message", onMessage).on("error", onFailure);
      worker.on("exit", (code) => onFailure(new Error(`it exited with code ${code}`)));
    },
    stop: () => void worker.terminate(),
  };
}

export const platform: Platform = {
  ...files,
  crc32,
  cores: availableParallelism(),
  spawn,
  disk,
  exists: isFile,
  pause: () => setImmediate(),
};
