// Builds dist/browser from the same API as Node's, with a twin in place of each module that needs Node.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";

const TWINS = {
  "src/formats/bytes/gunzip.js": "src/browser/twins/gunzip.ts",
  "src/node/cluster.js": "src/browser/twins/disk.ts",
  "src/node/files.js": "src/browser/twins/files.ts",
  "src/node/graph-files.js": "src/browser/twins/disk.ts",
  "src/node/paths.js": "src/browser/twins/disk.ts",
  "src/node/platform.js": "src/browser/twins/platform.ts",
  "src/node/scratch.js": "src/browser/twins/disk.ts",
  "src/node/wordnet.js": "src/browser/twins/disk.ts",
  "node:path": "src/browser/twins/disk.ts",
};
const WORKER_TWINS = {
  "src/browser/page.js": "src/browser/parent.ts",
  "node:worker_threads": "src/browser/parent.ts",
};

export const BUNDLE = {
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  platform: "browser",
  // Not every browser has `using`, so it is compiled away.
  target: "es2025",
  inject: ["src/browser/dispose.ts"],
  legalComments: "none",
  chunkNames: "chunks/[name]-[hash]",
  // One that has no twin must not break Node's build. test/browser/bundle.test.ts names it.
  external: ["node:*"],
};

const swap = (twins) => ({
  name: "twins",
  setup({ onResolve }) {
    const names = Object.keys(twins).map((name) => basename(name));
    onResolve({ filter: new RegExp(`(${names.join("|")})$`) }, ({ path, resolveDir }) => {
      const twin = twins[path.startsWith(".") ? relative(".", join(resolveDir, path)).replaceAll("\\", "/") : path];
      return twin && { path: resolve(twin), sideEffects: false };
    });
  },
});

/** The module `kbvec:worker-scripts`, which imports each script's text when it is asked for. */
const embed = (outputFiles) => ({
  name: "worker scripts",
  setup({ onResolve, onLoad }) {
    const texts = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
    const list = [...texts.keys()].map((name) => `"${name}": () => import("kbvec:worker-${name}")`);
    onResolve({ filter: /^kbvec:/ }, ({ path }) => ({ path: path.slice("kbvec:".length), namespace: "kbvec" }));
    onLoad({ filter: /./, namespace: "kbvec" }, ({ path }) => {
      if (path === "worker-scripts") return { contents: `export default { ${list} };` };
      const text = texts.get(path.slice("worker-".length));
      return { contents: text.replaceAll(/\bimport\("kbvec:\//g, 'importScript("'), loader: "text" };
    });
  },
});

/** esbuild makes a chunk for every import(), also for those in calls that only workers make. */
function removeUnreachable(outputs, entry) {
  const reached = new Set([entry]);
  for (const path of reached) for (const other of outputs[path]?.imports ?? []) reached.add(other.path);
  for (const path of Object.keys(outputs)) if (!reached.has(path)) rmSync(path);
}

/** Writes the licence of every package that went into the bundles. */
export function writeLicences(folder, bundles) {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((path) => path.match(/^[^(]*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const texts = [...packages].sort().map((path) => {
    const { name, license } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
    const file = readdirSync(path).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name}\n\n${file ? readFileSync(join(path, file), "utf8") : license}`;
  });
  writeFileSync(join(folder, "licences.txt"), [`# kbvec\n\n${readFileSync("LICENSE", "utf8")}`, ...texts].join("\n\n"));
}

export async function buildBrowser() {
  const outdir = "dist/browser";
  const workers = await build({
    ...BUNDLE,
    entryPoints: { host: "src/browser/host.ts", thread: "src/node/worker.ts" },
    outdir,
    write: false,
    chunkNames: "[name]-[hash]",
    // src/browser/scripts.ts puts a blob: URL in place of each specifier that starts so.
    publicPath: "kbvec:/",
    plugins: [swap({ ...TWINS, ...WORKER_TWINS })],
  });
  const page = await build({
    ...BUNDLE,
    entryPoints: ["src/browser/index.ts"],
    outdir,
    plugins: [swap(TWINS), embed(workers.outputFiles)],
  });
  removeUnreachable(page.metafile.outputs, `${outdir}/index.js`);
  writeLicences(outdir, [workers, page]);
}
