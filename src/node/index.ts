export * from "../core/errors.js";
export type { Source, Target } from "../core/io.js";
export type { Progress, RunOptions } from "../core/options.js";
export * from "./api/describe.js";
export * from "./api/graphs.js";
export * from "./api/kernels.js";
export * from "./api/models.js";
export * from "./api/training.js";
export * from "./api/vectors.js";
