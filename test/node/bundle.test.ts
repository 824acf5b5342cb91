import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const scripts = ["dist/main.js", "dist/worker.js"].map((path) => readFileSync(path, "utf8"));

test("the command line and the worker load no package until it is needed", () => {
  for (const script of scripts) expect(script.match(/^import .*/gm)).toEqual([expect.stringContaining("node:module")]);
});

test("each package that they load can be required", () => {
  const names = new Set(scripts.join().match(/(?<=require\(")[\w@/-]+(?="\))/g));
  expect(names).toContain("commander");
  execFileSync(process.execPath, ["-e", `${JSON.stringify([...names])}.forEach((name) => require(name))`]);
});
