import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDecimal, writeDecimalLine } from "../../src/formats/exchange/decimal.js";
import { respell } from "../../src/formats/exchange/labelled-rows.js";
import { word2vecLabel } from "../../src/formats/exchange/word2vec-writer.js";
import { exportVectors, loadVectors } from "../../src/node/api/vectors.js";
import { temporaryFolder, vectorsOf } from "./fixtures.js";

const finiteFloat = fc.float({ noNaN: true, noDefaultInfinity: true });
const load = (text, options) => loadVectors(Buffer.from(text), options);
const contentOf = ({ labels, rows }) => [[...labels], [...rows]];

async function* inPieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test("a float's decimal reads back as the same float", () => {
  const usual = fc.integer().map((value) => Math.fround(value / 3 ** (Math.abs(value) % 36)));
  const property = fc.property(fc.oneof(finiteFloat, usual), (value) => {
    const bytes = Buffer.alloc(32);
    const text = bytes.toString("latin1", 0, writeDecimalLine(Float32Array.of(value), " ", bytes, 0) - 1);
    return Object.is(Math.fround(Number(text)), value) && Object.is(parseDecimal(text), Number(text));
  });
  const examples = [0.1, 1, 10, 999_999.94, 1e-7, 0.99999994, -0].map((value) => [Math.fround(value)]);
  fc.assert(property, { seed: 1, numRuns: 20_000, examples });
  for (const text of ["", "-", ".", "1.2.3", "0x10", "Infinity", "1,5"]) expect(parseDecimal(text)).toBeNaN();
});

function respelt(labels) {
  const rows = { count: labels.length, label: (index) => labels[index] };
  const { label } = respell(rows, word2vecLabel, (text) => labels.includes(text));
  return labels.map((_, index) => label(index));
}

test("respelt labels never merge, and those that needed no change get none", () => {
  expect(respelt(["a b", "a_b", "a\tb", "a_b~2"])).toEqual(["a_b~3", "a_b", "a_b~4", "a_b~2"]);
  const label = fc.string({ unit: fc.constantFrom(..."a_ \n~2"), minLength: 1, maxLength: 4 });
  const property = fc.property(fc.uniqueArray(label, { maxLength: 60, size: "max" }), (labels) => {
    const spelt = respelt(labels);
    expect(new Set(spelt).size).toBe(labels.length);
    spelt.forEach((text, at) =>
      /\s/.test(labels[at]) ? expect(text).not.toMatch(/\s/) : expect(text).toBe(labels[at]),
    );
  });
  fc.assert(property, { seed: 1 });
});

test.each(["word2vec", "word2vec-binary"])("%s reads back the same, however it is cut", async (format) => {
  const path = temporaryFolder()("v");
  const labels = ["7", "é", "#", "東京", "nan"];
  const tables = fc
    .integer({ min: 2, max: 9 })
    .chain((dim) =>
      fc.array(fc.array(finiteFloat, { minLength: dim, maxLength: dim }), { minLength: 1, maxLength: 5 }),
    );
  const property = fc.asyncProperty(tables, fc.integer({ min: 1, max: 50 }), fc.boolean(), async (rows, size, zip) => {
    const vectors = vectorsOf(rows.map((row, at) => [labels[at], row]));
    await exportVectors(vectors, path, { format });
    const bytes = zip ? gzipSync(readFileSync(path)) : readFileSync(path);
    expect(contentOf(await loadVectors(inPieces(bytes, size)))).toEqual(contentOf(vectors));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe("imports", () => {
  const expected = [
    ["the", ". . ."],
    [0.5, -1, 0.25, 200],
  ];

  test.each([
    ["GloVe", "the 0.5 -1\n. . . .25 2e2\n"],
    ["fastText", "2 2\nthe 0.5 -1 \n. . . 0.25 200 \n"],
    ["Windows", "\ufeff2 2\r\nthe\t0.5\t-1\r\n\r\n. . .  +0.25  2E+2"],
  ])("read %s text", async (_, text) => expect(contentOf(await load(text))).toEqual(expected));

  test.each([
    ["", /empty/],
    ["door\thas_part\tlock\n", /not vectors/],
    ["door\thas_part\tlock\t1\n", /not vectors/],
    ["3 2\na 1 2\nb 3 4\n", /cut short: it has 2 of 3/],
    ["1 2\na 1 2\nb 3 4\n", /more vectors than the 1/],
    ["a 1 2\nb 3\n", /:2: expected a label and 2 finite numbers/],
    ["a 1 2\nb 3 4 5\n", /:2: expected/],
    ["a 1 2\nb nan 1\n", /:2: expected/],
    ["a 1 2\nb 1e99 1\n", /:2: expected/],
    ["99999999999 300\n", /do not fit in memory/],
    ["2 2\na \0\0\0\0\0\0\0\0\nb \0\0\0", /cut short: it has 1 of 2/],
  ])("refuse %j", (text, message) => expect(load(text)).rejects.toThrow(message));

  test("say what they left out", async () => {
    const notices = [];
    const onNotice = (notice) => notices.push(notice);
    const vectors = await load("4 2\na 1 2\nb 3\na 5 6\nc 7 8\n", { skipBadLines: true, onNotice });
    expect(contentOf(vectors)).toEqual([
      ["a", "c"],
      [1, 2, 7, 8],
    ]);
    expect(notices.join()).toMatch(/came earlier: 1.*skipped: 1.*:3: expected/);
  });
});

describe("exports", () => {
  const table = { rare: [1, 2], "=1+1": [3, 4], "a\tb": [5, 6], "a b": [7, 0.1], "-1": [9, 0] };

  test("list the commonest first, and keep each label in one harmless cell", async () => {
    const path = temporaryFolder();
    const vectors = vectorsOf(table, { counts: Uint32Array.of(1, 9, 8, 7, 6) });
    const { files, respelt, respeltCount } = await exportVectors(vectors, path("v.tsv"), { format: "projector" });
    expect(files.map((file) => readFileSync(file, "utf8"))).toEqual([
      "3.0\t4.0\n5.0\t6.0\n7.0\t0.1\n9.0\t0\n1.0\t2.0\n",
      "label\tkind\tcount\n'=1+1\tword\t9\na b~2\tword\t8\na b\tword\t7\n-1\tword\t6\nrare\tword\t1\n",
    ]);
    expect(respelt.map(({ label }) => label)).toEqual(["=1+1", "a\tb"]);
    expect(respeltCount).toBe(2);
  });

  test.each(["v.npy", "v.labels.json"])("write neither of a pair when %s cannot be written", async (blocked) => {
    const path = temporaryFolder();
    const other = blocked === "v.npy" ? "v.labels.json" : "v.npy";
    mkdirSync(path(blocked));
    writeFileSync(path(other), "earlier");
    await expect(exportVectors(vectorsOf(table), path("v.npy"), { format: "npy" })).rejects.toThrow(/folder/);
    expect(readFileSync(path(other), "utf8")).toBe("earlier");
    expect(readdirSync(path())).toHaveLength(2);
  });

  test("refuse what cannot be done", async () => {
    const path = temporaryFolder()("v.safetensors");
    await vectorsOf(table).save(path);
    await expect(exportVectors(path, path, { format: "npy" })).rejects.toThrow(/its own source/);
    await expect(exportVectors(path, "-", { format: "npy" })).rejects.toThrow(/two files/);
    await expect(exportVectors(path, `${path}2`, { format: "lean" })).rejects.toThrow(/Only a graph model/);
    await expect(exportVectors(path, `${path}2`, { format: "csv" })).rejects.toThrow(/format must be one of/);
  });
});

test("an export named .gz is gzip, since gensim goes by the name", async () => {
  const path = temporaryFolder();
  const vectors = vectorsOf({ a: [1, 2], b: [3, 4] });
  for (const name of ["v.txt", "v.txt.gz"]) await exportVectors(vectors, path(name), { format: "word2vec" });
  expect(gunzipSync(readFileSync(path("v.txt.gz")))).toEqual(readFileSync(path("v.txt")));
});
