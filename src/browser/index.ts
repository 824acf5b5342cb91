// The package in a page: Node's API, with the long calls moved to a worker. Any other call runs where it is made.
import type * as api from "../node/index.js";

export * from "../node/index.js";

type Api = typeof api;

function inWorker<Name extends keyof Api>(name: Name): Api[Name] {
  return (async (...given: unknown[]) => (await import("./calls.js")).callInWorker(name, given)) as Api[Name];
}

function yieldingInWorker<Name extends keyof Api>(name: Name): Api[Name] {
  return async function* (...given: unknown[]) {
    yield* (await import("./calls.js")).iterateInWorker(name, given);
  } as Api[Name];
}

export const accumulate = inWorker("accumulate");
export const assess = inWorker("assess");
export const auditGraph = inWorker("auditGraph");
export const checkKernels = inWorker("checkKernels");
export const classify = inWorker("classify");
export const describe = inWorker("describe");
export const discover = inWorker("discover");
export const evaluate = inWorker("evaluate");
export const exportVectors = inWorker("exportVectors");
export const extract = yieldingInWorker("extract");
export const fitLinker = inWorker("fitLinker");
export const mergeVectors = inWorker("mergeVectors");
export const readCorpus = yieldingInWorker("readCorpus");
export const readGraph = inWorker("readGraph");
export const readRows = inWorker("readRows");
export const refine = inWorker("refine");
export const splitGraph = inWorker("splitGraph");
export const timeKernels = inWorker("timeKernels");
export const train = inWorker("train");
export const tune = inWorker("tune");
export const tuneCorpus = inWorker("tuneCorpus");
export const updateModel = inWorker("updateModel");
export const updateVectors = inWorker("updateVectors");
export const writeGraph = inWorker("writeGraph");
