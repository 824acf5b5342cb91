import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { KbvecError } from "../core/errors.js";
import { checkInteger } from "../core/options.js";
import { ISOLATING_HEADERS, type SiteFiles } from "./explorer-site.js";

const ADDRESS = "127.0.0.1";
/** A site that points its own name at this machine sends that name, and so gets nothing. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

const HEADERS = {
  ...ISOLATING_HEADERS,
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  "Cache-Control": "no-store",
};

async function answer(files: SiteFiles, { method, url = "", headers }: IncomingMessage, response: ServerResponse) {
  const start = (status: number, type: string) => response.writeHead(status, { ...HEADERS, "Content-Type": type });
  const refuse = (status: number, reason: string) => void start(status, TYPES[".txt"]).end(`${reason}\n`);
  if (!LOOPBACK_HOST.test(headers.host ?? "")) return refuse(403, `Open this page as ${ADDRESS} or localhost.`);
  if (method !== "GET" && method !== "HEAD") return refuse(405, "This server only gives out files.");
  // The path is only ever a key. It never reaches the file system.
  const name = url.split("?")[0].slice(1) || "index.html";
  const read = files.get(name);
  if (!read) return refuse(404, "There is no such file.");
  await pipeline(read(), start(200, TYPES[extname(name)] ?? "application/octet-stream"));
}

/** Serves the files on loopback. Port 0 takes any free one. */
export async function serveSite(files: SiteFiles, port = 0): Promise<{ url: string; server: Server }> {
  checkInteger("port", port, 0, 65535);
  const server = createServer(
    (request, response) => void answer(files, request, response).catch(() => response.destroy()),
  );
  await once(server.listen(port, ADDRESS), "listening").catch((cause) => {
    const reason = cause.code === "EADDRINUSE" ? "is in use" : `cannot be used (${cause.code})`;
    throw new KbvecError(`Port ${port} ${reason}. Choose another with --port, or leave that out.`, { cause });
  });
  return { url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/`, server };
}
