import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { OptionError } from "../core/errors.js";
import { registerCommands } from "./commands/index.js";

/** Standard output holds one thing. `tune` writes JSON either way. */
function checkStandardOutput(command: Command): void {
  const { json, output, labels } = command.opts();
  if (json && [output, labels].includes("-") && command.name() !== "tune") {
    throw new OptionError("--json needs standard output to itself. Name a file in place of -.");
  }
}

/** Ends each of the parser's own errors, on one line, with where to look next. */
function pointToHelp(command: Command): void {
  const help = `See ${command.parent ? "kbvec " : ""}${command.name()} --help.`;
  command.configureOutput({
    outputError: (text, write) => write(`${text.trim().replaceAll("\n", " ").replace(/\.?$/, ".")} ${help}\n`),
  });
}

export function createProgram(): Command {
  const program = new Command("kbvec").description(manifest.description).version(manifest.version).exitOverride();
  registerCommands(program);
  for (const command of [program, ...program.commands]) pointToHelp(command);
  return program
    .addHelpText(
      "after",
      "\nExample:\n  kbvec train facts.csv -o facts.safetensors\n\nEach command has its own --help.",
    )
    .hook("preAction", (_, command) => checkStandardOutput(command));
}
