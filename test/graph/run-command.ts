import { vi } from "vitest";
import { createProgram } from "../../src/cli/program.js";

/** Runs a command in this process, and gives its standard output and its standard error. */
export async function run(...args) {
  const streams = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return streams.map(({ mock }) => mock.calls.join(""));
  } finally {
    vi.restoreAllMocks();
  }
}
