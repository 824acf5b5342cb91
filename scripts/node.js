// Builds the library, the command line and the worker for Node.
import { build } from "esbuild";

const BUNDLE = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node26",
  packages: "external",
};

/** In a single file, every package's import would move to the top. This loads each when code that needs it starts. */
const lazyPackages = {
  name: "lazy packages",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "lazy" } : undefined,
    );
    onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
      resolveDir: ".",
    }));
  },
};

export async function buildNode() {
  // Each dynamic import becomes a chunk of its own, so that users' bundlers can leave it out.
  await build({
    ...BUNDLE,
    entryPoints: { index: "src/node/index.ts", runner: "src/cluster/runner.ts" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  });
  // These start anew for every command and thread, and Node takes longer to find fifty chunks than to read one file.
  await build({
    ...BUNDLE,
    entryPoints: { main: "src/cli/main.ts", worker: "src/node/worker.ts" },
    banner: {
      js: 'import { createRequire as requireAt } from "node:module";\nconst require = requireAt(import.meta.url);',
    },
    plugins: [lazyPackages],
  });
  await build({ ...BUNDLE, entryPoints: { cli: "src/cli/start.ts" }, bundle: false, packages: undefined });
  // Temporal bundles the workflow again, and runs it where no other module can be.
  await build({ ...BUNDLE, entryPoints: ["src/cluster/workflow.ts"], platform: "browser", target: "esnext" });
}
