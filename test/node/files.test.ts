import { spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readGraph } from "../../src/node/api/graphs.js";
import { checkWritable, files } from "../../src/node/files.js";
import { temporaryName, writeFolder } from "../../src/node/writing.js";
import { bytesOf } from "../formats/graph-fixtures.js";

let folder;
let path;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "kbvec-"));
  path = join(folder, "facts.tsv");
  writeFileSync(path, "a\tr\tb\n", { mode: 0o600 });
});
afterEach(() => rmSync(folder, { recursive: true }));

test("an exit in the middle of a write removes the temporary file", async () => {
  const before = process.listeners("exit");
  function* exiting() {
    yield bytesOf("half");
    expect(readdirSync(folder)).toHaveLength(2);
    for (const listener of process.listeners("exit")) if (!before.includes(listener)) listener(0);
    throw new Error(`left ${readdirSync(folder)}`);
  }
  await expect(files.write(path, exiting())).rejects.toThrow(/^left facts.tsv$/);
  expect(process.listeners("exit")).toEqual(before);
});

test("a failed write leaves the earlier file, and nothing else", async () => {
  function* failing() {
    yield bytesOf("half");
    throw new Error("stopped");
  }
  await expect(files.write(path, failing())).rejects.toThrow("stopped");
  expect([readFileSync(path, "utf8"), readdirSync(folder)]).toEqual(["a\tr\tb\n", ["facts.tsv"]]);
});

test("a folder that holds only what a killed process left counts as empty", async () => {
  rmSync(path);
  const { pid } = spawnSync(process.execPath, ["--version"]);
  mkdirSync(temporaryName(join(folder, "files")).replace(`.${process.pid}-`, `.${pid}-`));
  await writeFolder(folder, [["inner/a", [bytesOf("a")]]]);
  expect(readdirSync(folder, { recursive: true })).toEqual(["inner", join("inner", "a")]);
});

test("a write goes through a link, and keeps a private file private", async () => {
  const link = join(folder, "link");
  symlinkSync(path, link);
  await files.write(link, [bytesOf("new")]);
  expect([readFileSync(path, "utf8"), lstatSync(link).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([
    "new",
    true,
    0o600,
  ]);
});

test("each failure is one sentence that names the file", async () => {
  await expect(files.open(join(folder, "x"))).rejects.toThrow("x: no such file or folder.");
  await expect(files.open("file:///a%2Fb")).rejects.toThrow("a%2Fb: this URL names no file here.");
  await expect(readGraph(Uint8Array.fromHex("d0cf11e0a1b11ae1".padEnd(64, "0")))).rejects.toThrow("Save it as CSV");
  await expect(files.open(folder)).rejects.toThrow("it is a folder");
  await expect(checkWritable(join(folder, "x", "y"))).rejects.toThrow("y: cannot write: its folder does not exist.");
  await expect(checkWritable(folder)).rejects.toThrow("it is a folder");
  await checkWritable(path);
  expect(readdirSync(folder)).toEqual(["facts.tsv"]);
});

test.runIf(process.platform === "linux")("a full disk is named", async () => {
  await expect(files.write("/dev/full", [bytesOf("x")])).rejects.toThrow("the disk is full");
});

test("a file can be read in slices, and by its URL", async () => {
  const input = await files.open(pathToFileURL(path));
  expect([input.size, new TextDecoder().decode(await input.slice(2, 99))]).toEqual([6, "r\tb\n"]);
});

test("a download that fails or is cut is an error, without the URL's secret", async () => {
  const server = createServer(({ url }, response) => {
    if (url === "/whole") response.end("a\tr\tb\n");
    else if (url === "/cut")
      response.writeHead(200, { "content-length": 99 }).write("a\tr\tb\n", () => response.destroy());
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  try {
    expect((await readGraph(`${origin}/whole`)).facts).toHaveLength(3);
    await expect(readGraph(`${origin}/cut`)).rejects.toThrow("could not be read to its end");
    await expect(readGraph(`${origin}/gone?key=secret`)).rejects.toThrow("/gone: the server answered 404 Not Found.");
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
