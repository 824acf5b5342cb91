import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readGraph } from "../../src/node/api/graphs.js";
import { platform } from "../../src/node/platform.js";
import { groupFacts } from "../answers/fixtures.js";

export const MODELS = ["se", "transe", "rotate", "complex"];

/** About 3,000 facts that a model can learn, and 300 more to test it with. */
export const { kept, withheld } = groupFacts();
export const graph = await readGraph(kept);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function bytesOf(model, options) {
  const chunks = [];
  await model.save(new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }), options);
  return Buffer.concat(chunks);
}

export const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const digestOf = async (model) => digest(await bytesOf(model));

/** Node's platform, which also lists the workers that it starts, and lets a test stand between them and their team. */
export function watchedPlatform(wrap = (worker) => worker) {
  const workers = [];
  const spawn = () => {
    const worker = platform.spawn();
    const entry = { stopped: false };
    workers.push(entry);
    const stop = () => {
      entry.stopped = true;
      worker.stop();
    };
    return { ...wrap(worker, workers.length - 1), stop };
  };
  return { ...platform, spawn, workers };
}
