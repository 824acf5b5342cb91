// Runs whole commands for the benchmarks. Peak memory comes from GNU time.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

export const CLI = beside("../dist/cli.js");

const folder = mkdtempSync(join(tmpdir(), "kbvec-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A path that is removed when the benchmark ends. */
export const temporary = (name) => join(folder, name);

/** Gives the JSON that a command printed, with its seconds from start to exit and its peak megabytes. */
function measure(...command) {
  const usage = temporary("usage");
  const run = spawnSync("/usr/bin/time", ["-f", "%e %U %S %M", "-o", usage, ...command.map(String)], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (run.error) throw new Error("GNU time is not installed at /usr/bin/time.");
  if (run.status !== 0) throw new Error(run.stderr.trim());
  const [wallSeconds, user, system, kibibytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  return {
    ...JSON.parse(run.stdout),
    wallSeconds,
    cpuSeconds: user + system,
    megabytes: Math.round((1024 * kibibytes) / 1e6),
  };
}

export const kbvec = (...words) => measure(process.execPath, CLI, ...words, "--json");

/** Runs a script of peers/ on the Python that KBVEC_PYTHON names. */
export const peer = (script, ...words) =>
  measure(process.env.KBVEC_PYTHON ?? "python3", beside(`peers/${script}`), ...words);
