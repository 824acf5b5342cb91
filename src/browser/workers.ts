import type { WorkerHandle } from "../core/platform.js";
import { page } from "./page.js";

const REFUSED = "it could not start. A Content-Security-Policy must allow blob: in script-src and worker-src";

async function start(script: string): Promise<{ worker: Worker; port: MessagePort }> {
  const [url, { createBirpc }] = await Promise.all([page.scriptUrl(script), import("birpc")]);
  const worker = new Worker(url, { type: "module", name: "kbvec" });
  const { port1: port, port2: theirs } = new MessageChannel();
  createBirpc(page, {
    post: (message) => port.postMessage(message),
    on: (listener) => (port.onmessage = ({ data }) => listener(data)),
    bind: "functions",
  });
  worker.postMessage(undefined, [theirs]);
  return { worker, port };
}

/** Starts the worker that runs whole calls, or one that serves a team's tasks. Messages wait until it is there. */
export function startWorker(script: "host.js" | "thread.js"): WorkerHandle {
  const started = start(script);
  let fail: (error: Error) => void;
  const use = (action: (worker: Worker, port: MessagePort) => void) =>
    void started.then(({ worker, port }) => action(worker, port)).catch((error) => fail?.(error));
  return {
    post: (message) => use((worker) => worker.postMessage(message)),
    listen(onMessage, onFailure) {
      fail = onFailure;
      use((worker) => {
        worker.onmessage = ({ data }) => onMessage(data);
        worker.onmessageerror = () => onFailure(new Error("its reply did not fit the memory"));
        worker.onerror = (event) => {
          // It is reported as the call's failure, and should not reach the page's own handler as well.
          event.preventDefault();
          onFailure(new Error(event.message ?? REFUSED));
        };
      });
    },
    stop: () =>
      use((worker, port) => {
        worker.terminate();
        port.close();
      }),
  };
}
