import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";

const { commands } = createProgram();

function helpOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test.each(commands.map((command) => [command.name(), command]))("%s has an example that parses", (name, command) => {
  const [, example] = /\nExample:\n {2}kbvec (.*?)( >.*)?\n/.exec(helpOf(command));
  const program = createProgram();
  const called = [];
  for (const each of program.commands) each.action(() => called.push(each.name()));
  program.parse(example.match(/"[^"]*"|\S+/g), { from: "user" });
  expect(called).toEqual([name]);
});

test("an option takes the same kind of value in every command", () => {
  const options = commands.flatMap((command) => command.options).filter(({ long }) => long !== "--output");
  const spellings = new Set(options.map(({ flags }) => flags));
  const names = Array.from(spellings, (flags) => flags.split(" ")[0]);
  expect(names.filter((name, at) => names.indexOf(name) < at)).toEqual([]);
});
