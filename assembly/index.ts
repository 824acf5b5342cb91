// The exported ABI. src/kernels/abi/ holds its types and its contracts.
export * from "./exports/blocks";
export * from "./exports/density";
export * from "./exports/indexing";
export * from "./exports/refining";
export * from "./exports/training";
export * from "./exports/vectors";

export function abiVersion(): i32 {
  return 1;
}

/** Where static data ends. */
export function heapBase(): usize {
  return __heap_base;
}

// JavaScript engines differ in the last bits of these, so whatever reaches a stored file takes them from here.

export function exp(x: f64): f64 {
  return Math.exp(x);
}

export function log(x: f64): f64 {
  return Math.log(x);
}
