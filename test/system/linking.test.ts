import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BadLines } from "../../src/formats/bad-lines.js";
import { readNif } from "../../src/formats/nif.js";
import { accumulate } from "../../src/node/index.js";
import { platform } from "../../src/node/platform.js";
import { wiki } from "../linking/fixtures.js";

test.each([
  ["oke2015-task1-train", 95, 341],
  ["oke2015-task1-eval", 101, 664],
  // Of its 1,051 statements of identity, two are about one mention.
  ["oke2016-task1-train", 196, 1050],
  ["kore50-nif", 50, 144],
  ["dbpedia-spotlight-nif", 58, 331],
])("reads %s whole", async (name, sentences, mentions) => {
  const input = await platform.open(`../shared/data/text/linking/${name}.ttl`);
  const { documents, outsiders } = await readNif(input, new BadLines());
  expect(documents).toHaveLength(sentences);
  expect(documents.flatMap(({ links }) => links).length + outsiders).toBe(mentions);
});

test("links 100 MB on one line, in a heap that could not hold it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "wiki.safetensors");
  await (await accumulate(wiki(), { dim: 16, minCount: 1, threads: 1 })).save(file);
  const unit = `${"incomprehensibilities ".repeat(450)}😀 e\u0301 The Eiffel Tower. `;
  const count = Math.ceil(1e8 / unit.length);
  const words = ["--max-old-space-size=160", "dist/cli.js", "link", file, "-", "--json", "--threshold", "0"];
  const links = JSON.parse(execFileSync(process.execPath, words, { input: unit.repeat(count), maxBuffer: 2 ** 28 }));
  const starts = Array.from({ length: count }, (_, at) => at * unit.length + unit.indexOf("Eiffel"));
  expect(links.map(({ start }) => start)).toEqual(starts);
});
