import type { KernelTiming, TimingOptions } from "../../kernels/timing.js";

export type { KernelTiming, TimingOptions };

/** Times every graph kernel on the SIMD and the scalar build, and on one of your own if it is given. */
export async function timeKernels(options: TimingOptions = {}): Promise<KernelTiming[]> {
  return (await import("../../kernels/timing.js")).timeKernels(options);
}
