import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as kbvec from "../../dist/index.js";
import { createProgram } from "../../src/cli/program.js";

const MANUAL = globSync("docs/**/*.md");
const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", join("examples", "README.md"), ...MANUAL];

const prose = (page) => readFileSync(page, "utf8").replaceAll(/^```.*?^```/gms, "");

/** The names in the first column of each table that has one of these headers. */
function listed(page, ...headers) {
  const tables = prose(page)
    .match(/(^\|.*\n)+/gm)
    .map((table) => table.match(/(?<=^\| )[^|]*/gm));
  const cells = tables.filter(([header]) => headers.includes(header.trim())).flat();
  return cells.flatMap((cell) => cell.match(/(?<=`)\w+/g) ?? []).sort();
}

const anchorsOf = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("the package exports what the manual shows, and no more", () => {
  expect(Object.keys(kbvec).sort()).toEqual(listed("docs/api.md", "call", "class"));
});

test("the manual lists every command", () => {
  const names = createProgram().commands.map((command) => command.name());
  expect(names.sort()).toEqual(listed("docs/command-line.md", "command"));
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const links = Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g));
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
