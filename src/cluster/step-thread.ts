import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { errorNamed } from "../core/error-names.js";
import type { RunOptions } from "../core/options.js";
import type { Call } from "./workflow.js";

export type Reply = { result: unknown } | { error: { name: string; message: string } };

/** A thread that has had no step for this long ends, and its memory with it. */
const IDLE_MILLISECONDS = 120_000;

/** Runs steps one at a time, away from the thread that sends heartbeats. */
export class StepThread {
  #worker?: Worker;
  #idle?: NodeJS.Timeout;

  constructor(private readonly options: RunOptions) {}

  async run(call: Call, signal: AbortSignal): Promise<unknown> {
    clearTimeout(this.#idle);
    const script = createRequire(import.meta.url).resolve("#runner");
    const worker = (this.#worker ??= new Worker(script, { execArgv: [], workerData: this.options }));
    worker.postMessage(call);
    const [reply] = (await once(worker, "message", { signal }).catch((error) => {
      this.stop();
      throw error;
    })) as [Reply];
    if ("result" in reply) {
      this.#idle = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
      return reply.result;
    }
    this.stop();
    throw errorNamed(reply.error.name, reply.error.message) ?? new Error(reply.error.message);
  }

  stop(): void {
    clearTimeout(this.#idle);
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
