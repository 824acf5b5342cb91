// Builds dist/: the library, the command line and the worker, and the same for browsers.
// Each dynamic import becomes a chunk of its own.
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { buildBrowser } from "./browser.js";
import { buildExplorer } from "./explorer.js";
import { buildKernels } from "./kernels.js";

await buildKernels();
rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    index: "src/node/index.ts",
    cli: "src/cli/main.ts",
    worker: "src/node/worker.ts",
    runner: "src/cluster/runner.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
});
// Temporal bundles the workflow again, and runs it where no other module can be.
await build({
  entryPoints: ["src/cluster/workflow.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  packages: "external",
});
await buildBrowser();
await buildExplorer();
