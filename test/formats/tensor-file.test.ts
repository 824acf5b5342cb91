import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { Labels } from "../../src/core/labels.js";
import { labelTensors, readLabels } from "../../src/formats/stored/label-tensors.js";
import { openTensorFile, TensorReader } from "../../src/formats/stored/reader.js";
import { writeTensorFile } from "../../src/formats/stored/writer.js";
import { platform } from "../../src/node/platform.js";

/** Files that are byte arrays, read in place or as a stream of small chunks. */
function memory({ seekable = true, ...extra } = {}) {
  const files = {
    ...extra,

    async open(bytes) {
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += 70_001) yield bytes.subarray(at, at + 70_001);
      }
      const slice = async (start, end) => bytes.subarray(start, end);
      return { name: "m.safetensors", chunks: chunks(), ...(seekable && { size: bytes.length, slice }) };
    },
    async write(target, chunks) {
      target.bytes = Buffer.concat([...chunks]);
    },
  };
  return files;
}

async function bytesOf(file, files = memory()) {
  const target = {};
  await writeTensorFile(files, target, file);
  return target.bytes;
}

const sample = {
  kind: "model",
  metadata: { dim: 3, settings: { seed: 1, name: "é" } },
  tensors: {
    flags: { shape: [3], data: Uint8Array.of(1, 2, 3) },
    weights: { shape: [2, 3], data: Float32Array.of(1, 2, 3, 4, 5, -0) },
    sums: { shape: [1], data: Float64Array.of(0.1) },
    none: { shape: [0, 3], data: new Int32Array(0) },
  },
};

describe.each([true, false])("a tensor file (seekable: %s)", (seekable) => {
  const open = (bytes) => openTensorFile(memory({ seekable }), bytes);

  test("reads back what was written", async () => {
    const file = await open(await bytesOf(sample));
    expect([file.kind, file.metadata]).toEqual([sample.kind, sample.metadata]);
    for (const [name, tensor] of Object.entries(sample.tensors)) expect(await file.tensor(name)).toEqual(tensor);
    await expect(file.read("weights", Float32Array, [3, 2])).rejects.toThrow(/shape \[2,3\]/);
    await expect(file.read("weights", Uint32Array)).rejects.toThrow(/wrong type/);
    await expect(file.read("absent", Uint32Array)).rejects.toThrow(/no tensor "absent"/);
  });

  test("gives each reader an array of its own", async () => {
    const file = await open(await bytesOf(sample));
    (await file.read("weights", Float32Array)).fill(9);
    expect(await file.read("weights", Float32Array)).toEqual(sample.tensors.weights.data);
  });

  test("is refused if any one byte is changed, or if it is cut anywhere", async () => {
    const bytes = await bytesOf(sample);
    for (let at = 0; at < bytes.length; at++) {
      const altered = Buffer.from(bytes);
      altered[at] ^= 1;
      await expect(open(altered)).rejects.toThrow(InputError);
      await expect(open(bytes.subarray(0, at))).rejects.toThrow(at > 8 ? /cut short/ : /empty|not a kbvec file/);
    }
    await expect(open(Buffer.concat([bytes, Buffer.of(0)]))).rejects.toThrow(/damaged/);
  });

  test("names a foreign or newer file", async () => {
    const text = (await bytesOf(sample)).toString("latin1");
    const edited = (from, to) => open(Buffer.from(text.replace(from, to), "latin1"));
    await expect(edited('"version":"1"', '"version":"2"')).rejects.toThrow(/m.safetensors: a newer kbvec/);
    await expect(edited('"kbvec"', '"torch"')).rejects.toThrow(/not one that kbvec wrote/);
    await expect(open(Buffer.from("door\thas_part\tlock\n"))).rejects.toThrow(/not a kbvec file/);
  });
});

test("equal content gives equal bytes, whatever the order of keys and whichever CRC-32 runs", async () => {
  const reordered = {
    kind: "model",
    metadata: { settings: { name: "é", seed: 1 }, dim: 3 },
    tensors: Object.fromEntries(Object.entries(sample.tensors).reverse()),
  };
  expect(await bytesOf(reordered, memory({ crc32 }))).toEqual(await bytesOf(sample));
});

describe("floats that stay in their file", () => {
  const data = Float32Array.from({ length: 1_400_000 }, (_, index) => index);
  const path = join(mkdtempSync(join(tmpdir(), "kbvec-")), "rows.safetensors");
  const write = (data) =>
    writeTensorFile(platform, path, { ...sample, tensors: { rows: { shape: [data.length], data } } });
  const open = async () => TensorReader.open(platform, await platform.open(path), 0);
  afterAll(() => rmSync(dirname(path), { recursive: true }));

  test("give any stretches, in any order, also after the file is replaced", async () => {
    const place = fc.integer({ min: 0, max: data.length });
    const property = fc.asyncProperty(fc.array(fc.tuple(place, place, fc.boolean())), async (stretches) => {
      await write(data);
      const floats = await (await open()).floats("rows", undefined, 0);
      await write(new Float32Array(3));
      let end = 0;
      return stretches.every(([start, length, goesOn]) => {
        start = goesOn ? end : start;
        end = Math.min(data.length, start + (length >> (length % 20)));
        const [got, wanted] = [floats, data].map((each) => each.subarray(start, end).slice().buffer);
        return Buffer.from(got).equals(Buffer.from(wanted));
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test("are checked only where they are read", async () => {
    await write(data);
    writeFileSync(path, readFileSync(path).fill(1, 5_000_000, 5_000_001));
    const file = await open();
    const floats = await file.floats("rows", [data.length], 0);
    expect([...floats.subarray(5, 7)]).toEqual([5, 6]);
    expect(() => floats.subarray(1_100_000, 1_100_001)).toThrow(/"rows" fails its checksum/);
    await expect(file.verify()).rejects.toThrow(/"rows" fails its checksum/);
  });

  test("are written as the array would be, and the digest tells files apart", async () => {
    const digest = await write(data);
    const [bytes, file] = [readFileSync(path), await open()];
    expect(file.digest).toBe(digest);
    expect(await write(await file.floats("rows", undefined, 0))).toBe(digest);
    expect(readFileSync(path).equals(bytes)).toBe(true);
    expect(await write(data.with(9, 0))).not.toBe(digest);
  });
});

test("labels are stored as tensors", async () => {
  const labels = ["door", "a\tb", "東京"];
  const bytes = await bytesOf({ ...sample, tensors: labelTensors("entities.labels", Labels.from(labels)) });
  expect([...(await readLabels(await openTensorFile(memory(), bytes), "entities.labels"))]).toEqual(labels);
});
