import type { Command } from "commander";
import { timeKernels, type TimingOptions } from "../../node/api/kernels.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { notice, printJson, printTable } from "../output.js";
import { withProgress } from "../progress.js";

async function run(flags: CommonFlags & Pick<TimingOptions, "dim" | "seconds" | "only">): Promise<void> {
  const { kernels } = await runOptions(flags);
  const timings = await withProgress((bar) => timeKernels({ ...flags, kernels, onProgress: bar.show }));
  if (flags.json) return printJson(timings);
  notice("Billions of elements a second, on one thread.");
  const ratios = [["simd", "scalar"], ...("custom" in timings[0].rates ? [["custom", "simd"]] : [])];
  printTable(
    ["kernel", ...Object.keys(timings[0].rates), ...ratios.map((pair) => pair.join(" / "))],
    timings.map(({ kernel, rates }) => [
      kernel,
      ...Object.values(rates).map((rate) => (rate / 1e9).toFixed(2)),
      ...ratios.map(([one, other]) => (rates[one] / rates[other]).toFixed(2)),
    ]),
  );
}

export function register(program: Command): void {
  const command = program
    .command("bench")
    .description("time every kernel, SIMD beside scalar; with --kernels FILE, check and time that build too")
    .option("--dim <n>", "floats in a row (default: 96)", number)
    .option("--seconds <x>", "for each kernel of each build (default: 0.05)", number)
    .option("--only <text>", "time only the kernels whose name holds this")
    .action(run);
  addCommonOptions(command, "kbvec bench --only scoreBlock --dim 256");
}
