// Runs whole commands for the benchmarks. Peak memory comes from GNU time.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const beside = (path) => join(import.meta.dirname, path);

export const CLI = beside("../dist/cli.js");
const PYTHON = process.env.KBVEC_PYTHON ?? "python3";
/** Otherwise glibc returns each large tensor to the system, and PyTorch pays for its pages again at every step. */
const KEEP_MEMORY = { MALLOC_MMAP_THRESHOLD_: 2 ** 32, MALLOC_TRIM_THRESHOLD_: 2 ** 32 };

const folder = mkdtempSync(join(tmpdir(), "kbvec-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A path that is removed when the benchmark ends. */
export const temporary = (name) => join(folder, name);

/** Gives what a command printed, with its seconds from start to exit and its peak megabytes. */
export function measure(command, { env, input } = {}) {
  const usage = temporary("usage");
  const run = spawnSync("/usr/bin/time", ["-f", "%e %U %S %M", "-o", usage, ...command.map(String)], {
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, ...env },
    input,
  });
  if (run.error) throw new Error("GNU time is not installed at /usr/bin/time.");
  if (run.status !== 0) throw new Error(run.stderr.trim());
  const [wallSeconds, user, system, kibibytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  return {
    printed: run.stdout,
    wallSeconds,
    cpuSeconds: user + system,
    megabytes: Math.round((1024 * kibibytes) / 1e6),
  };
}

const parsed = ({ printed, ...cost }) => ({ ...JSON.parse(printed), ...cost });

export const kbvec = (...words) => parsed(measure([process.execPath, CLI, ...words, "--json"]));

/** Runs a script of peers/ on the Python that KBVEC_PYTHON names. */
export const peer = (script, ...words) =>
  parsed(measure([PYTHON, "-B", beside(`peers/${script}`), ...words], { env: KEEP_MEMORY }));

export function requirePeer(module) {
  if (spawnSync(PYTHON, ["-c", `import ${module}`]).status === 0) return;
  throw new Error(`${PYTHON} cannot import ${module}. Install it, or set KBVEC_PYTHON to a Python that has it.`);
}
