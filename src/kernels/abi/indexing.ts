/** Kernels of random vector accumulation. */
export interface IndexingKernels {}
