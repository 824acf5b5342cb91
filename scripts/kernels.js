// Compiles assembly/ to the four WebAssembly builds, and embeds each in a TypeScript module.
import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FOLDER = "src/kernels/builds";
const STAMP = join(FOLDER, "sources.sha256");

function hashSources() {
  const sources = globSync("assembly/**/*.ts");
  const hash = createHash("sha256");
  for (const path of ["asconfig.json", "scripts/kernels.js", ...sources.toSorted()]) hash.update(readFileSync(path));
  return hash.digest("hex");
}

async function compile(target, shared) {
  const { main } = await import("assemblyscript/asc");
  const name = shared ? `${target}-shared` : target;
  const file = `build/${name}.wasm`;
  const sharing = shared ? ["--enable", "threads", "--sharedMemory"] : [];
  const { error } = await main(["--target", target, "--outFile", file, ...sharing], { stderr: process.stderr });
  if (error) throw error;
  writeFileSync(join(FOLDER, `${name}.ts`), `export default "${readFileSync(file, "base64")}" as string;\n`);
}

export async function buildKernels() {
  const hash = hashSources();
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash) return;
  mkdirSync(FOLDER, { recursive: true });
  for (const target of ["simd", "scalar"]) {
    await compile(target, false);
    await compile(target, true);
  }
  writeFileSync(STAMP, hash);
}
