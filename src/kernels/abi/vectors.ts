/** Kernels of queries on vectors. */
export interface VectorKernels {}
