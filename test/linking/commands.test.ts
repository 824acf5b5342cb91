import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { accumulate, link, loadVectors } from "../../src/node/index.js";
import { start } from "../cli/process.js";
import { groupedWiki, jsonLines, wiki } from "./fixtures.js";

const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
const kbvec = (words, input) => start(folder, words, input).ended;
const put = (name, content) => writeFileSync(join(folder, name), content);
let vectors;
beforeAll(async () => {
  vectors = await accumulate(wiki(), { dim: 16, minCount: 1, threads: 1 });
  await vectors.save(join(folder, "wiki.safetensors"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("link prints the library's links for standard input of several passages", async () => {
  const text = `😀 ${"and ".repeat(500)}Paris was Helen's lover in Troy.\r\n`.repeat(70);
  const { stdout } = await kbvec("link wiki.safetensors - --json --threshold 0", `\ufeff${text}`);
  expect(JSON.parse(stdout)).toHaveLength(210);
  expect(JSON.parse(stdout)).toEqual(await link(vectors, text, { threshold: 0 }));
  expect((await kbvec("link wiki.safetensors - --json")).stdout).toBe("[]\n");
});

test("link says so where its text is the name of a file", async () => {
  put("article.txt", "Troy");
  expect((await kbvec("link wiki.safetensors article.txt")).stderr).toMatch(/give - < article\.txt\n$/);
});

test("link keeps right offsets on one line that is larger than its heap", async () => {
  // Each unit has a word of its own, which a cache must not keep together with the text around it.
  const unit = (at) => `${"-".repeat(50_000)} incomprehensible${1e6 + at} 😀 e\u0301 The Eiffel Tower. `;
  const { length } = unit(0);
  const units = Array.from({ length: Math.ceil(1e8 / length) }, (_, at) => unit(at));
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=48");
  const linking = kbvec("link wiki.safetensors - --json --threshold 0", units.join(""));
  vi.unstubAllEnvs();
  const { stdout, stderr } = await linking;
  expect(stderr).toBe("");
  const first = unit(0).indexOf("Eiffel");
  expect(JSON.parse(stdout).map(({ start: from }) => from)).toEqual(units.map((_, at) => first + at * length));
});

test("link takes mentions from a file, and prints nothing if one is wrong", async () => {
  put("mentions.json", '[{"start": 5, "end": 9}]');
  const { stdout } = await kbvec("link wiki.safetensors Unix,Troy --mentions mentions.json");
  expect(stdout).toMatch(/^start\tend\ttext\tlabel\tscore\n5\t9\tTroy\t:Troy\t[\d.]+\n$/);
  put("far.json", '[{"start": 0, "end": 4}, {"start": 0, "end": 999999}]');
  const wrong = await kbvec("link wiki.safetensors - --mentions far.json", "Troy ".repeat(30_000));
  expect(wrong).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("the text ends at 150000") });
  expect(await kbvec("link wiki.safetensors - --mentions -")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot both"),
  });
});

test("tune's settings for a corpus go through accumulate, and its vectors through refine", async () => {
  put("corpus.jsonl", jsonLines(groupedWiki(120)));
  await kbvec("tune corpus.jsonl --dim 16 --window 2 --min-count 1 --trials 1 -o settings.json");
  await kbvec("accumulate corpus.jsonl --settings settings.json --passes 2 -o tuned.safetensors");
  const { stdout } = await kbvec("refine tuned.safetensors --steps 2 --json -o refined.safetensors");
  const { settings } = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));
  expect((await loadVectors(join(folder, "refined.safetensors"))).metadata.settings).toEqual({
    ...settings,
    passes: 2,
  });
  expect(JSON.parse(stdout).with).toBe("linear");
});
