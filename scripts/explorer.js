// Builds dist/explorer. The page imports the library as any other would, from the folder kbvec/ beside it.
import { build } from "esbuild";
import { BUNDLE, writeLicences } from "./browser.js";

const library = {
  name: "library",
  setup({ onResolve }) {
    onResolve({ filter: /\/browser\/index\.js$/ }, () => ({ path: "./kbvec/index.js", external: true }));
  },
};

export async function buildExplorer() {
  const outdir = "dist/explorer";
  const sources = {
    main: "main.tsx",
    "map-worker": "map/worker.ts",
    style: "style.css",
    index: "index.html",
    icon: "icon.svg",
  };
  const page = await build({
    ...BUNDLE,
    entryPoints: Object.entries(sources).map(([out, source]) => ({ out, in: `src/explorer/${source}` })),
    outdir,
    chunkNames: "[name]-[hash]",
    loader: { ".html": "copy", ".svg": "copy" },
    plugins: [library],
  });
  writeLicences(outdir, [page]);
}
