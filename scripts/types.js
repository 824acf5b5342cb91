// Writes dist/types: the declarations that the package's entry reaches, less the members marked as internal.
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FOLDER = join("dist", "types");
const API = join(FOLDER, "node", "api");
/** A declaration starts at the margin, with its comment. */
const START = /(?<!\*\/\n)^(?=\/\*\*|import |export |declare |interface |type )/m;
const FUNCTION = /^export declare (?:function (\w+)|const (\w+): [(<])/m;
const IMPORT = /^import /;

const tsc = join("node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.types.json", "--newLine", "lf"], { stdio: "inherit" });

const texts = new Map(globSync("dist/types/**/*.d.ts").map((path) => [path, readFileSync(path, "utf8")]));
const wordsOf = (text) => text.match(/\w+/g);
const importedBy = (declaration) => declaration.match(/\w+(?=,| \}| from)/g);
/** Other modules' functions are needed only where a type is made from one, or the API passes one on. */
const needed = new Set(
  [...texts.values()]
    .flatMap((text) => text.match(/(?<=typeof )\w+|(?<=^export \{).*(?=\} from)/gm) ?? [])
    .flatMap(wordsOf),
);

/** A module's types, without the functions that users cannot call and the imports that served only those. */
function published(path) {
  const kept = texts
    .get(path)
    .split(START)
    .filter((declaration) => {
      const name = FUNCTION.exec(declaration)?.findLast(Boolean);
      return !name || needed.has(name) || dirname(path) === API;
    });
  const used = new Set(kept.filter((declaration) => !IMPORT.test(declaration)).flatMap(wordsOf));
  const isUnused = (declaration) => IMPORT.test(declaration) && !importedBy(declaration).some((name) => used.has(name));
  return `${kept.filter((declaration) => !isUnused(declaration)).join("")}export {};\n`;
}

const reached = new Set([join(FOLDER, "node", "index.d.ts")]);
for (const path of reached) {
  const text = published(path);
  writeFileSync(path, text);
  for (const [, module] of text.matchAll(/"(\.\.?\/[^"]*)\.js"/g)) reached.add(join(dirname(path), `${module}.d.ts`));
}
for (const path of texts.keys()) if (!reached.has(path)) rmSync(path);
