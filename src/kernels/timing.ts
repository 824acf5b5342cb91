import { Bench } from "tinybench";
import { OptionError } from "../core/errors.js";
import { checkInteger, checkPositive, type Progress, type RunOptions } from "../core/options.js";
import { padded } from "./abi/blocks.js";
import { setUpWorkloads } from "./workloads.js";

export interface TimingOptions extends Pick<RunOptions, "signal"> {
  /** A build of your own, to time beside the two built in. */
  kernels?: RunOptions["kernels"];
  /** Floats in a row. The default is 96. */
  dim?: number;
  /** For each kernel of each build. The default is 0.05. */
  seconds?: number;
  /** Times only the kernels whose name holds this. */
  only?: string;
  onProgress?(progress: Progress): void;
}

export interface KernelTiming {
  kernel: string;
  /** By build: elements a second, from the median call. */
  rates: Record<string, number>;
}

/** Times each kernel on each build in turn, so that a noisy moment falls on all of them alike. */
export async function timeKernels({
  kernels,
  dim = 96,
  seconds = 0.05,
  only = "",
  signal,
  onProgress,
}: TimingOptions = {}): Promise<KernelTiming[]> {
  checkInteger("dim", dim, 1, 4096);
  checkPositive("seconds", seconds);
  const choices = {
    simd: "simd",
    scalar: "scalar",
    ...(kernels instanceof Uint8Array && { custom: kernels }),
  } as const;
  const builds = await Promise.all(
    Object.entries(choices).map(async ([name, choice]) => ({
      name,
      ...(await setUpWorkloads({ kernels: choice }, padded(dim))),
    })),
  );
  const start = builds[0].bench.fill();
  const timings: KernelTiming[] = [];
  for (const [index, { name: kernel, elements }] of builds[0].workloads.entries()) {
    if (!kernel.includes(only)) continue;
    signal?.throwIfAborted();
    onProgress?.({ stage: "timing", fraction: index / builds[0].workloads.length });
    const timer = new Bench({
      time: 1000 * seconds,
      warmupTime: 500 * seconds,
      iterations: 5,
      warmupIterations: 5,
      throws: true,
    });
    for (const { name, workloads, bench } of builds) {
      bench.data.set(start);
      timer.add(name, workloads[index].run, { async: false });
    }
    await timer.run();
    const rates = timer.tasks.map(({ name, result }) => [
      name,
      "latency" in result ? (1000 * elements) / result.latency.p50 : NaN,
    ]);
    timings.push({ kernel, rates: Object.fromEntries(rates) });
  }
  if (timings.length === 0) throw new OptionError(`No kernel's name holds "${only}".`);
  return timings;
}
