// Kernels of random vector accumulation.
export { accumulateStrip, packStrips } from "../indexing/accumulate";
export { orthogonalizeRows } from "../indexing/eigen";
export { indexVector } from "../indexing/index-vectors";
export { countWindows, sortPositions } from "../indexing/windows";
