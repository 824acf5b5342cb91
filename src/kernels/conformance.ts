// Runs every workload on a user's build and on the built-in one, from the same memory, and compares what they leave.
import { InputError } from "../core/errors.js";
import type { Progress, RunOptions } from "../core/options.js";
import type { Workbench } from "./workbench.js";
import { setUpWorkloads, type Workload } from "./workloads.js";

/** From best to worst. `close` differs only as another order of rounding would. */
const VERDICTS = ["same", "close", "wrong"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface ConformanceOptions extends Pick<RunOptions, "signal"> {
  onProgress?(progress: Progress): void;
}

export interface KernelCheck {
  kernel: string;
  verdict: Verdict;
  /** Unless it is the same: the first difference of that gravity. */
  cause?: string;
}

export interface Conformance {
  /** The worst of the kernels'. */
  verdict: Verdict;
  /** For people: the verdict, and the first kernel at fault. */
  summary: string;
  kernels: KernelCheck[];
}

type Finding = Omit<KernelCheck, "kernel">;

/** The least that a call can be given, sizes that fill no tile evenly, and whole tiles. */
const SIZES = [
  { dim: 8, queries: 1, rows: 1 },
  { dim: 24, queries: 5, rows: 19 },
  { dim: 72, queries: 11, rows: 67 },
  { dim: 64, queries: 32, rows: 64 },
];

/** The workloads' values are of the order of 0.1 to 100. */
const TOLERANCE = 1e-5;
/** Read as a float, any id or count is smaller than this. */
const LEAST_NORMAL = 2 ** -126;

const gravity = ({ verdict }: Finding) => VERDICTS.indexOf(verdict);
const worse = <Some extends Finding>(a: Some, b: Some) => (gravity(b) > gravity(a) ? b : a);

const isWhole = (x: number) => Math.abs(x) < LEAST_NORMAL;

function areClose(found: number, expected: number): boolean {
  if (isWhole(found) && isWhole(expected)) return found === expected;
  return Number.isFinite(expected) && Math.abs(found - expected) <= TOLERANCE * (1 + Math.abs(expected));
}

function compareResults(found: unknown, expected: unknown): Finding {
  if (expected === undefined || Object.is(found, expected)) return { verdict: "same" };
  const isClose = !Number.isInteger(expected) && areClose(Number(found), Number(expected));
  return { verdict: isClose ? "close" : "wrong", cause: `it returns ${found}, not ${expected}` };
}

function compareMemories(own: Workbench, reference: Workbench, spoils?: number): Finding {
  let finding: Finding = { verdict: "same" };
  const regions = Object.entries(own.at);
  for (const [index, [name, start]] of regions.slice(0, -1).entries()) {
    if (start === spoils) continue;
    const length = (regions[index + 1][1] - start) / 4;
    const [words, expectedWords] = [own, reference].map(({ machine }) => machine.words(start, length));
    for (let at = 0; at < length; at++) {
      if (words[at] === expectedWords[at]) continue;
      const [found, expected] = [own, reference].map(({ machine }) => machine.floats(start + 4 * at, 1)[0]);
      const isClose = areClose(found, expected);
      if (isClose && finding.cause) continue;
      const shown = isWhole(found) && isWhole(expected) ? [words[at], expectedWords[at]] : [found, expected];
      const cause = `word ${at} of "${name}" is ${shown.map((x) => Number(x.toPrecision(9))).join(", not ")}`;
      if (!isClose) return { verdict: "wrong", cause };
      finding = { verdict: "close", cause };
    }
  }
  return finding;
}

function compare(own: Workbench, reference: Workbench, workload: Workload, expected: unknown): Finding {
  const [name] = workload.name.split(",");
  if (!(name in own.machine.kernels)) return { verdict: "wrong", cause: "it is not exported" };
  try {
    return worse(compareResults(workload.run(), expected), compareMemories(own, reference, workload.spoils));
  } catch (error) {
    return { verdict: "wrong", cause: `it fails (${(error as Error).message})` };
  }
}

function summarize(checks: KernelCheck[]): Conformance {
  const { verdict, kernel, cause } = checks.reduce(worse);
  const count = `${checks.filter((check) => check.verdict === verdict).length} of ${checks.length} checks`;
  const summaries = {
    same: `The kernels give the same bytes as the built-in ones in ${count}.`,
    close: `The kernels round differently in ${count}, so their models will differ. First is ${kernel}: ${cause}.`,
    wrong: `The kernels give wrong results in ${count}. First is ${kernel}: ${cause}.`,
  };
  return { verdict, summary: summaries[verdict], kernels: checks };
}

export async function checkKernels(
  kernels: NonNullable<RunOptions["kernels"]>,
  { signal, onProgress }: ConformanceOptions = {},
): Promise<Conformance> {
  if (kernels === undefined) throw new InputError("Give the bytes of a .wasm file to check.");
  const checks: KernelCheck[] = [];
  for (const [step, { dim, ...counts }] of SIZES.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ stage: "checking", fraction: step / SIZES.length });
    const own = await setUpWorkloads({ kernels }, dim, counts);
    const reference = await setUpWorkloads({}, dim, counts);
    const start = reference.bench.fill();
    own.workloads.forEach((workload, index) => {
      for (const { bench } of [own, reference]) bench.data.set(start);
      const { verdict, cause } = compare(own.bench, reference.bench, workload, reference.workloads[index].run());
      const place = `with ${counts.rows} ${counts.rows === 1 ? "row" : "rows"} of ${dim}`;
      const check = { kernel: workload.name, verdict, ...(cause && { cause: `${place}, ${cause}` }) };
      checks[index] = worse(checks[index] ?? check, check);
    });
  }
  return summarize(checks);
}
