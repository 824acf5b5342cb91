import { type Command, CommanderError } from "commander";
import { KbvecError, OptionError } from "../core/errors.js";
import { notice } from "./output.js";
import { createProgram } from "./program.js";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

/** The command that runs, once the arguments are parsed. */
let running: Command | undefined;

/** The library says `minCount` or `valid` where its user typed `--min-count` or `--valid-size`. */
function withFlags(message: string): string {
  const flagOf = (name: string) =>
    running?.options.find((option) => [name, `${name}Size`].includes(option.attributeName()))?.long;
  return message.replaceAll(/^[a-z]+(?= must| belongs)|(?<=^| )[a-z]+[A-Z]\w*(?= )/g, (name) => flagOf(name) ?? name);
}

/** Says what went wrong, and returns the exit status. */
function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  if (process.env.KBVEC_DEBUG) console.error(error);
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof KbvecError) notice(error instanceof OptionError ? withFlags(message) : message);
  else if (error instanceof RangeError && /allocation failed/i.test(message))
    notice("There is not enough memory for this job. Free some, or try a smaller input or --dim.");
  else notice(`Unexpected error: ${message}. Set KBVEC_DEBUG=1 to see where it arose.`);
  return error instanceof OptionError ? BAD_USAGE : BAD_INPUT;
}

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") notice(`Cannot write to standard output: ${error.message}.`);
  process.exit(error.code === "EPIPE" ? 0 : BAD_INPUT);
});
// Losing the notices must not lose the work.
process.stderr.on("error", () => {});

const program = createProgram().hook("preAction", (_, command) => void (running = command));
await program.parseAsync().catch((error) => (process.exitCode = report(error)));
