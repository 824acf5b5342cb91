// Each example in examples/, as a user would run it: in a project that has the package under node_modules.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ISOLATED, launchChromium, serve } from "./chromium.js";

const root = mkdtempSync(join(tmpdir(), "kbvec-"));
let browser;
beforeAll(async () => {
  cpSync("examples", root, { recursive: true });
  for (const path of ["package.json", "dist/browser"]) {
    cpSync(path, join(root, "node_modules/kbvec", path), { recursive: true });
  }
  browser = await launchChromium();
});
afterAll(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

async function served(options) {
  const server = await serve(options);
  onTestFinished(server.close);
  return server.url;
}

async function answerAt(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const failure = page.waitForEvent("pageerror", { timeout: 0 }).then((error) => Promise.reject(error));
  const output = page.locator("output", { hasNotText: "…" });
  return Promise.race([failure, page.goto(url).then(() => output.textContent({ timeout: 0 }))]);
}

/** Runs a program in a folder of the project's own, and gives its output. */
function runIn(folder, program, script) {
  mkdirSync(join(root, folder), { recursive: true });
  return execFileSync(program, [resolve("examples", script)], { cwd: join(root, folder), encoding: "utf8" });
}

test("a model that is shipped in a page", async () => {
  runIn("shipped", process.execPath, "web-page/main.js");
  expect(await answerAt(await served({ folders: { "/": join(root, "shipped/site") } }))).toBe("Lisbon");
});

test("vectors that Python takes as features", () => {
  runIn("features", process.execPath, "python/main.js");
  expect(runIn("features", process.env.KBVEC_PYTHON ?? "python3", "python/features.py")).toBe(
    ":Radiohead band\n:Pearl_Jam band\n:Dublin city\n:Stockholm city\n",
  );
});

test("a plain script", async () => {
  const folders = { "/node_modules/": join(root, "node_modules"), "/": join(root, "script") };
  expect(await answerAt(await served({ folders }))).toBe("Italy");
});

test.each([
  ["an isolated page", ISOLATED],
  ["an ordinary page", {}],
])("another origin, in %s", async (_, headers) => {
  const cdn = await served({
    folders: { "/": join(root, "node_modules") },
    headers: { "access-control-allow-origin": "*" },
  });
  const html = readFileSync(join(root, "cdn/index.html"), "utf8").replace("https://cdn.example", cdn);
  expect(await answerAt(await served({ files: { "/index.html": html }, headers }))).toBe("Italy");
});

test("Vite's build", async () => {
  const { build } = await import("vite");
  await build({ root: join(root, "vite"), configFile: false, logLevel: "error" });
  expect(await answerAt(await served({ folders: { "/": join(root, "vite/dist") } }))).toBe("Italy");
});

test("Vite's development server", async () => {
  const { createServer } = await import("vite");
  const server = await createServer({
    root: join(root, "vite"),
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  expect(await answerAt(server.resolvedUrls.local[0])).toBe("Italy");
});

test("webpack", async () => {
  const { default: webpack } = await import("webpack");
  const context = join(root, "webpack");
  // The package is minified already, and doing that again would take most of this file's time.
  const settings = {
    context,
    mode: "production",
    output: { path: join(context, "dist") },
    optimization: { minimize: false },
  };
  const { errors } = (await promisify(webpack)(settings)).toJson("errors-only");
  expect(errors).toEqual([]);
  expect(await answerAt(await served({ folders: { "/": context } }))).toBe("Italy");
});
