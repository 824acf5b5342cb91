// Kernels that fit vectors to link relatedness.
export { adamStep, cosineLoss } from "../vectors/fitting";
export { convolve, pullBackConvolve, pullBackRectify, rectify } from "../vectors/layers";
