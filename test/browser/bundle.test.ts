import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { constants, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, test, vi } from "vitest";
import { BUNDLE } from "../../scripts/browser.js";
import { gunzip as gunzipInPage } from "../../src/browser/twins/gunzip.js";
import { gunzip as gunzipInNode } from "../../src/formats/bytes/gunzip.js";

test("the browser build imports nothing of Node's: scripts/browser.js has a twin for each such module", () => {
  const scripts = readdirSync("dist/browser", { recursive: true }).filter((name) => name.endsWith(".js"));
  const imports = scripts.flatMap((name) => readFileSync(`dist/browser/${name}`, "utf8").match(/"node:[\w/]+/g) ?? []);
  expect(scripts).toContain("index.js");
  expect(imports).toEqual([]);
});

test("what is declared with `using` is closed in a browser that has neither that nor its symbol", async () => {
  const contents = "{ using held = { [Symbol.dispose]: close }; }";
  const { outputFiles } = await build({ ...BUNDLE, stdin: { contents }, outdir: "unwritten", write: false });
  const close = vi.fn();
  expect(outputFiles[0].text).not.toContain("using");
  runInNewContext(outputFiles[0].text, { close, Symbol: { for: Symbol.for } });
  expect(close).toHaveBeenCalledOnce();
});

const parts = ["first ", "", "x".repeat(70_000), " last"];
const members = Buffer.concat(parts.map((part) => gzipSync(part, { level: constants.Z_BEST_COMPRESSION })));

describe.each([
  ["browsers", gunzipInPage],
  ["Node", gunzipInNode],
])("gzip in %s", (_, gunzip) => {
  const unzip = async (...pieces) => String(Buffer.concat(await Array.fromAsync(gunzip(pieces))));
  const cutsOf = (bytes) => Array.from(bytes.keys().drop(1), (at) => [bytes.subarray(0, at), bytes.subarray(at)]);

  test("gives every member, wherever the chunks end", async () => {
    for (const pieces of cutsOf(Buffer.concat([members, Buffer.alloc(8)]))) {
      expect(await unzip(...pieces)).toBe(parts.join(""));
    }
  });

  test("refuses a cut or altered file", async () => {
    await expect(unzip(members.subarray(0, -1))).rejects.toThrow("unexpected end");
    await expect(unzip(members.with(-6, members.at(-6) ^ 1))).rejects.toThrow("incorrect data check");
  });

  test.each([1, 8])("refuses a member after a gap of %i zeros, wherever the chunks end", async (zeros) => {
    for (const pieces of cutsOf(Buffer.concat([gzipSync("a"), Buffer.alloc(zeros), gzipSync("b")]))) {
      await expect(unzip(...pieces)).rejects.toThrow("gap of zeros");
    }
  });
});
