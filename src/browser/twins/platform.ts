import type { Platform } from "../../core/platform.js";
import { startWorker } from "../workers.js";
import { files } from "./files.js";

/** By a message, since timers are slowed to one a second in a hidden tab. */
function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export const platform: Platform = {
  ...files,
  cores: globalThis.navigator?.hardwareConcurrency ?? 1,
  ...(globalThis.crossOriginIsolated && { spawn: () => startWorker("thread.js") }),
  exists: async () => false,
  pause,
};
