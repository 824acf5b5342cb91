// Writes dist/types: the declarations that the package's entry reaches, less the members marked as internal.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const FOLDER = join("dist", "types");

const tsc = join("node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.types.json"], { stdio: "inherit" });

const reached = new Set([join(FOLDER, "node", "index.d.ts")]);
for (const path of reached) {
  for (const [, module] of readFileSync(path, "utf8").matchAll(/"(\.\.?\/[^"]*)\.js"/g)) {
    reached.add(join(dirname(path), `${module}.d.ts`));
  }
}
for (const name of readdirSync(FOLDER, { recursive: true })) {
  if (name.endsWith(".d.ts") && !reached.has(join(FOLDER, name))) rmSync(join(FOLDER, name));
}
