import { Bench } from "tinybench";
import { OptionError } from "../core/errors.js";
import { checkInteger, checkPositive, type Progress, type RunOptions } from "../core/options.js";
import { padded } from "./abi/blocks.js";
import { checkKernelChoice } from "./compile.js";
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
  /** By build: elements a second, from the median sample. */
  rates: Record<string, number>;
}

/** A page's clock may tick only every 0.1 ms, so a sample repeats its call for about this long. */
const SAMPLE_MILLISECONDS = 2;

function repeat(run: () => unknown, times: number): number {
  const start = performance.now();
  for (let time = 0; time < times; time++) run();
  return performance.now() - start;
}

function callsIn(milliseconds: number, run: () => unknown): number {
  // The first call also compiles the kernel.
  run();
  let calls = 1;
  while (repeat(run, calls) < milliseconds / 1.5) calls *= 2;
  return calls;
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
  checkKernelChoice(kernels);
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
      warmupIterations: 2,
      throws: true,
    });
    const calls = builds.map(({ name, workloads, bench }) => {
      const { run } = workloads[index];
      bench.data.set(start);
      const times = callsIn(Math.min(SAMPLE_MILLISECONDS, 200 * seconds), run);
      timer.add(name, () => void repeat(run, times), { async: false });
      return times;
    });
    await timer.run();
    const rates = timer.tasks.map(({ name, result }, at) => [
      name,
      "latency" in result ? (1000 * elements * calls[at]) / result.latency.p50 : NaN,
    ]);
    timings.push({ kernel, rates: Object.fromEntries(rates) });
  }
  if (timings.length === 0) throw new OptionError(`No kernel's name holds "${only}". Leave it out to see them all.`);
  return timings;
}
