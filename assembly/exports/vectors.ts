// Kernels of queries on vectors.
export {};
