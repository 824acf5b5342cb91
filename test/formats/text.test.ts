import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BadLines } from "../../src/formats/bytes/bad-lines.js";
import { readBytes } from "../../src/formats/bytes/compression.js";
import { MAX_LINE, readLines, readText } from "../../src/formats/bytes/text.js";
import { chunked } from "./graph-fixtures.js";

const inputOf = (content, sizes?) => ({ name: "f", chunks: chunked(content, sizes) });

const textOf = async (content, options?, sizes?) =>
  (await Array.fromAsync(readText(inputOf(content, sizes), options))).join("");

test("lines and their numbers depend neither on the encoding, nor on the line ends, nor on the chunks", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "東", "😀", "\t"), minLength: 1 });
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    (text) => gzipSync(text),
  ];
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const ends = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1 }),
    ends,
    fc.constantFrom(...encodings),
    sizes,
    async (lines, end, encode, cuts) => {
      const batches = await Array.fromAsync(readLines(inputOf(encode(lines.join(end)), cuts)));
      const numbered = batches.flatMap(({ first, lines }) => lines.map((text, at) => [first + at, text]));
      expect(numbered).toEqual(lines.map((text, at) => [at + 1, text]));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each([1, 5, Infinity])("invalid UTF-8 names its line, or is skipped, in chunks of %d", async (size) => {
  const bytes = Buffer.from("one\r\ntwo\r\nthr\xe9e\r\nfour", "latin1");
  await expect(textOf(bytes, {}, [size])).rejects.toThrow(/^f:3: .*UTF-8.*--encoding/);
  const badLines = new BadLines(true);
  expect(await textOf(bytes, { badLines }, [size])).toBe("one\r\ntwo\r\n\r\nfour");
  expect(badLines.examples).toEqual(["f:3: the text is not valid UTF-8."]);
});

test("windows-1252 is not read as Latin-1", async () => {
  expect(await textOf(Uint8Array.of(0x80, 0x93, 0xe1), { encoding: "windows-1252" })).toBe("€“á");
});

test("an unknown encoding, UTF-16 without its mark and a spreadsheet are each named", async () => {
  await expect(textOf("a", { encoding: "klingon" })).rejects.toThrow('Unknown encoding "klingon"');
  await expect(textOf(Buffer.from("abc", "utf16le"))).rejects.toThrow("--encoding utf-16le");
  await expect(textOf("PK\x03\x04....")).rejects.toThrow("save it as CSV");
});

test("an endless line is refused soon after the limit", async () => {
  let sent = 0;
  async function* endless() {
    for (const chunk = new Uint8Array(1 << 16).fill(97); ; sent += chunk.length) yield chunk;
  }
  await expect(Array.fromAsync(readLines({ name: "f", chunks: endless() }))).rejects.toThrow(
    "f:1: the line passes the limit",
  );
  expect(sent).toBeLessThan(1.1 * MAX_LINE);
});

const SAMPLE = `${"ab".repeat(40)}${"c".repeat(300)}\n`;
const COMPRESSED = {
  gzip: gzipSync(SAMPLE),
  bzip2: Buffer.from("QlpoOTFBWSZTWbv7LmYAAAFRAIAQACA4AAAIIAAwwARRkZdqoUBI9NDxdyRThQkLv7LmYA==", "base64"),
  zstd: Buffer.from("KLUv/WR9AHUAAChhYmNjCgIAJ0DFG+qwcF6Mlg==", "base64"),
};

test.each(Object.entries(COMPRESSED))("%s reads every stream, and refuses every cut", async (_, one) => {
  const two = Buffer.concat([one, one]);
  for (const size of [1, 7, Infinity]) expect(await textOf(two, {}, [size])).toBe(SAMPLE + SAMPLE);
  for (let length = 4; length < two.length; length++) {
    if (length === one.length) continue;
    await expect(Array.fromAsync(readBytes(inputOf(two.subarray(0, length)))), `${length}`).rejects.toThrow(
      "ends early",
    );
  }
});

test.each([
  ["gzip", 2],
  ["bzip2", 10],
  ["zstd", 4],
])("a flipped bit never changes the text of a %s file unnoticed", async (name, magicBytes) => {
  for (let bit = 8 * magicBytes; bit < 8 * COMPRESSED[name].length; bit += name === "zstd" ? 1 : 5) {
    const damaged = Buffer.from(COMPRESSED[name]);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    const outcome = await Array.fromAsync(readBytes(inputOf(damaged))).then(
      (chunks) => Buffer.concat(chunks).toString(),
      ({ message }) => message,
    );
    if (outcome !== SAMPLE) expect(outcome).toMatch(new RegExp(`^f: the ${name} file (is damaged|ends early)`));
  }
});

test("zstd passes over skippable frames, reads an empty one, and refuses anything else after its last", async () => {
  const [skippable, empty] = ["5e2a4d1803000000616263", "28b52ffd240001000099e9d851"].map((hex) =>
    Buffer.from(hex, "hex"),
  );
  expect(await textOf(Buffer.concat([skippable, COMPRESSED.zstd, empty, skippable]), {}, [3])).toBe(SAMPLE);
  await expect(textOf(Buffer.concat([COMPRESSED.zstd, Buffer.from("more\n")]))).rejects.toThrow(
    "something else follows",
  );
});
