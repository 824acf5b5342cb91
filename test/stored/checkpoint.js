import { existsSync, readFileSync } from "node:fs";
import { train } from "../../dist/index.js";

/** Trains until there is a checkpoint beside `options.output`, gives up there, and returns its bytes. */
export async function firstCheckpoint(graph, options) {
  const path = `${options.output}.checkpoint`;
  const enough = new Error("enough");
  function onProgress() {
    if (existsSync(path)) throw enough;
  }
  await train(graph, { ...options, checkpointEvery: 1e-9, onProgress }).catch((error) => {
    if (error !== enough) throw error;
  });
  return readFileSync(path);
}
