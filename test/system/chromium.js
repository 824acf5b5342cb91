// Starts Chromium, and servers on loopback for it to visit. bench/browser.js uses it too.
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

export function launchChromium(...args) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.KBVEC_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on the PATH. Install it, or name it in KBVEC_CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}

/** Serves each folder under its prefix, and `files` by path. `headers` go with every answer. */
export async function serve({ folders = {}, files = {}, headers = {} }) {
  const sent = [];
  const read = (path) => {
    const [prefix, folder] = Object.entries(folders).find(([start]) => path.startsWith(start)) ?? [];
    const file = folder && join(folder, path.slice(prefix.length));
    return (
      files[path] ?? (file && statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined)
    );
  };
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const body = read(path);
    if (body) sent.push({ path, body });
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain", ...headers });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, sent, close };
}

/** A page whose only script sets the global `kbvec`. */
export const libraryPage = (files = {}) => ({
  folders: { "/kbvec/": "dist/browser" },
  files: {
    "/index.html": '<!doctype html><script type="module" src="main.js"></script>',
    "/main.js": 'import * as kbvec from "/kbvec/index.js"; globalThis.kbvec = kbvec;',
    ...files,
  },
});
