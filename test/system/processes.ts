import { execFileSync } from "node:child_process";

const CAPTURED = { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 };

/** Runs the built command line, and returns its standard output. */
export const kbvec = (...words) => execFileSync(process.execPath, ["dist/cli.js", ...words], CAPTURED);

/** Runs a Python script, and returns the JSON that it prints. */
export function python(script, ...words) {
  return JSON.parse(execFileSync(process.env.KBVEC_PYTHON ?? "python3", ["-c", script, ...words], CAPTURED));
}
