import { readdirSync, readFileSync } from "node:fs";
import { constants, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { gunzip } from "../../src/browser/twins/gunzip.js";

test("the browser build imports nothing of Node's: scripts/browser.js has a twin for each such module", () => {
  const scripts = readdirSync("dist/browser", { recursive: true }).filter((name) => name.endsWith(".js"));
  const imports = scripts.flatMap((name) => readFileSync(`dist/browser/${name}`, "utf8").match(/"node:[\w/]+/g) ?? []);
  expect(scripts).toContain("index.js");
  expect(imports).toEqual([]);
});

async function unzip(...pieces) {
  const blocks = [];
  for await (const block of gunzip(pieces)) blocks.push(block);
  return String(Buffer.concat(blocks));
}

const parts = ["first ", "", "x".repeat(70_000), " last"];
const members = Buffer.concat(parts.map((part) => gzipSync(part, { level: constants.Z_BEST_COMPRESSION })));

test("browsers read every member of a gzip file, wherever its chunks end", async () => {
  const padded = Buffer.concat([members, Buffer.alloc(8)]);
  for (let at = 1; at < padded.length; at++) {
    expect(await unzip(padded.subarray(0, at), padded.subarray(at))).toBe(parts.join(""));
  }
});

test("a cut or altered gzip file is refused", async () => {
  await expect(unzip(members.subarray(0, -1))).rejects.toThrow("unexpected end");
  await expect(unzip(members.with(-6, members.at(-6) ^ 1))).rejects.toThrow("incorrect data check");
});
