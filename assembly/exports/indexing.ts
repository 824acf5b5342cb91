// Kernels of random vector accumulation.
export {};
