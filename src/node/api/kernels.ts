import type { RunOptions } from "../../core/options.js";
import type { Conformance, ConformanceOptions } from "../../kernels/conformance.js";
import type { KernelTiming, TimingOptions } from "../../kernels/timing.js";

export type { KernelCheck, Verdict } from "../../kernels/conformance.js";
export type { Conformance, ConformanceOptions, KernelTiming, TimingOptions };

/** Compares every kernel of a build with the built-in one. A file with another ABI is refused. */
export async function checkKernels(
  kernels: NonNullable<RunOptions["kernels"]>,
  options: ConformanceOptions = {},
): Promise<Conformance> {
  return (await import("../../kernels/conformance.js")).checkKernels(kernels, options);
}

/** Times every kernel on the SIMD and the scalar build, and on one of your own if it is given. */
export async function timeKernels(options: TimingOptions = {}): Promise<KernelTiming[]> {
  return (await import("../../kernels/timing.js")).timeKernels(options);
}
