import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serveSite } from "../../src/node/explorer-server.js";
import { siteFiles } from "../../src/node/explorer-site.js";
import { accumulate, createVectors, describe, link, loadVectors, train, updateVectors } from "../../src/node/index.js";
import { withSwap } from "./altered-kernels.js";

const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
const [model, secret] = [join(folder, "mine.safetensors"), join(folder, "secret.txt")];
let url, server;
beforeAll(async () => {
  await (await createVectors([["a", [1, 2]]])).save(model);
  writeFileSync(secret, "secret");
  ({ url, server } = await serveSite(await siteFiles(model)));
});
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/** Sends the path and the Host as they are given, where `fetch` would tidy them. */
async function ask(path, options = {}) {
  const [response] = await once(request(url, { path, agent: false, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

const kbvec = (...words) =>
  spawnSync(process.execPath, ["dist/cli.js", ...words], { encoding: "utf8", timeout: 50_000 });

test("it serves the page, the library and the model, isolated and on loopback", async () => {
  expect(server.address().address).toBe("127.0.0.1");
  expect((await ask("/?x=1")).headers).toMatchObject({
    "content-type": "text/html; charset=utf-8",
    "cross-origin-embedder-policy": "require-corp",
    "cross-origin-resource-policy": "same-origin",
  });
  expect((await ask("/kbvec/index.js")).body).toEqual(readFileSync("dist/browser/index.js"));
  expect((await ask("/model.safetensors")).body).toEqual(readFileSync(model));
  expect(JSON.parse((await ask("/site.json")).body).model).toBe("mine.safetensors");
});

test.each([
  "/secret.txt",
  secret,
  `/${secret}`,
  "/../cli.js",
  "/kbvec/../../package.json",
  "/%2e%2e/cli.js",
  "/kbvec/",
  "/%",
])("it gives out no other file: %#", async (path) => expect((await ask(path)).status).toBe(404));

test("it answers only to a loopback Host, and only to reads", async () => {
  const statusFor = async (host) => (await ask("/model.safetensors", { headers: { host } })).status;
  for (const host of ["localhost:80", "127.0.0.1", "[::1]:1"]) expect(await statusFor(host)).toBe(200);
  for (const host of ["other.test", "localhost.other.test", "127.0.0.1.other.test:80"])
    expect(await statusFor(host)).toBe(403);
  expect((await ask("/", { method: "POST" })).status).toBe(405);
});

test("a file that is no model, and a port in use, are refused", async () => {
  expect(kbvec("explore", secret)).toMatchObject({ status: 1, stderr: expect.stringContaining("not a kbvec file") });
  await expect(serveSite(new Map(), server.address().port)).rejects.toThrow(/is in use/);
});

test("the command line refuses kernels that give wrong results", () => {
  const path = join(folder, "wrong.wasm");
  writeFileSync(path, withSwap("exp", "log"));
  const { status, stderr } = kbvec("neighbors", model, "a", "--kernels", path);
  expect(stderr).toMatch(/wrong\.wasm: The kernels give wrong results .* First is exp/);
  expect(status).toBe(1);
});

test("a static copy holds the model's facts only when that is asked for", async () => {
  const path = join(folder, "graph.safetensors");
  await train([["a", "r", "b"]], { epochs: 1, output: path });
  const factsIn = async (options) =>
    (await describe((await siteFiles(path, options)).get("model.safetensors")())).triples;
  expect([await factsIn({ lean: true }), await factsIn()]).toEqual([0, 1]);
});

test("a static copy of vectors links as they do, and lacks the pairs that they keep for updates", async () => {
  const output = join(folder, "plain.safetensors");
  const graph = "examples/spreadsheet/staff.csv";
  await accumulate("examples/news/wiki.xml", { graph, method: "plain", dim: 8, threads: 1, output });
  const copy = await buffer((await siteFiles(output, { lean: true })).get("model.safetensors")());
  const keptIn = (bytes) => new Set(bytes.toString("latin1").match(/(?<=")(reserve|memberships|ledger)\b/g));
  expect([keptIn(readFileSync(output)).size, keptIn(copy).size]).toEqual([3, 0]);
  const links = await link(await loadVectors(copy), "the planet Mercury", { threshold: 0 });
  expect(links).not.toEqual([]);
  expect(links).toEqual(await link(output, "the planet Mercury", { threshold: 0 }));
  await expect(updateVectors(await loadVectors(copy), "examples/news/wiki.xml")).rejects.toThrow(
    /no counts or settings/,
  );
});
