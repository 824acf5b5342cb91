import { Command } from "commander";
import { vi } from "vitest";
import { registerCommands } from "../../src/cli/commands/index.js";

/** Runs a command in this process, and gives its standard output and its standard error. */
export async function run(...args) {
  const program = new Command().exitOverride();
  registerCommands(program);
  const streams = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    await program.parseAsync(args, { from: "user" });
    return streams.map(({ mock }) => mock.calls.join(""));
  } finally {
    vi.restoreAllMocks();
  }
}
