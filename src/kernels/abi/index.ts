import type { BlockKernels } from "./blocks.js";
import type { DensityKernels } from "./density.js";
import type { IndexingKernels } from "./indexing.js";
import type { RefiningKernels } from "./refining.js";
import type { TrainingKernels } from "./training.js";
import type { VectorKernels } from "./vectors.js";

export const ABI_VERSION = 1;

/** What a build exports. It imports only `env.memory`, allocates nothing and keeps no state. */
export interface Kernels
  extends BlockKernels, TrainingKernels, DensityKernels, IndexingKernels, RefiningKernels, VectorKernels {
  abiVersion(): number;
  /** Where static data ends: within the first page. */
  heapBase(): number;
  /** As `Math.exp` and `Math.log`, but with the same bits in every JavaScript engine. */
  exp(x: number): number;
  log(x: number): number;
}
