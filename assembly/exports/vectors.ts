// Kernels of queries on vectors.
export { keepBestOffsets } from "../vectors/offsets";
export { padRows } from "../vectors/padding";
export { scoreSketch, sketchRows } from "../vectors/sketch";
export { listAtLeast } from "../vectors/threshold";
