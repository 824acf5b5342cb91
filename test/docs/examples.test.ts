// The README's examples and those of examples/, as they are written. test/system has those that need Python or a browser.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { codeBlocks, shortened } from "./markdown.js";

const cwd = mkdtempSync(join(tmpdir(), "kbvec-"));
beforeAll(() => {
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules", "kbvec"), "junction");
});
afterAll(() => rmSync(cwd, { recursive: true }));

const node = (...words) => execFileSync(process.execPath, words, { cwd, encoding: "utf8", stdio: "pipe" });

test("the README's commands", () => {
  const commands = codeBlocks("README.md", "sh").flatMap((block) => block.match(/(?<=^kbvec )[^#\n]*/gm) ?? []);
  const wordsOf = (command) => command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
  const outputs = commands.map((command) => node(resolve("dist/cli.js"), ...wordsOf(command)));
  expect(outputs.join("")).toMatch(/^Lisbon\t.*:Mercury_\(planet\)/ms);
});

test("the README's library example", () => {
  node("--input-type=module", "--eval", shortened(codeBlocks("README.md", "ts")[0]));
  expect(existsSync(join(cwd, "wordnet.safetensors"))).toBe(true);
});

test.each([
  ["spreadsheet", /missing:.*Greta \| based in \| Lisbon.*second look:.*Zofia \| based in \| Osaka/s],
  ["news", /^Mercury -> :Mercury_\(planet\)/m],
  ["weekly", /^Anouk is new, and most like (Bashir|Hiro|Noor|Tomoko|Zofia|Finn|Luca|Thea)\./],
])("examples/%s", (name, expected) => {
  expect(node(join("examples", name, "main.js"))).toMatch(expected);
});
