import type { Platform } from "../../core/platform.js";
import { pause } from "../pause.js";
import { startWorker } from "../workers.js";
import { files } from "./files.js";

export const platform: Platform = {
  ...files,
  cores: globalThis.navigator?.hardwareConcurrency ?? 1,
  ...(globalThis.crossOriginIsolated && { spawn: () => startWorker("thread.js") }),
  exists: async () => false,
  pause,
};
