import { crc32 } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { Labels } from "../../src/core/labels.js";
import { labelTensors, openTensorFile, readLabels, writeTensorFile } from "../../src/formats/tensor-file.js";

/** Files that are byte arrays, read in place or as a stream of small chunks. */
function memory({ seekable = true, ...extra } = {}) {
  const files = {
    ...extra,
    bytesRead: 0,
    async open(bytes) {
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += 70_001) yield bytes.subarray(at, at + 70_001);
      }
      const slice = async (start, end) => ((files.bytesRead += end - start), bytes.subarray(start, end));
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

  test("reads any range of rows, across blocks", async () => {
    const data = Uint32Array.from({ length: 200_000 * 7 }, (_, index) => index);
    const file = await open(await bytesOf({ ...sample, tensors: { rows: { shape: [200_000, 7], data } } }));
    const rowArbitrary = fc.integer({ min: 0, max: 200_000 });
    const property = fc.asyncProperty(rowArbitrary, rowArbitrary, async (a, b) => {
      const [first, last] = [Math.min(a, b), Math.max(a, b)];
      const rows = await file.readRows("rows", Uint32Array, first, last);
      return Buffer.from(rows.buffer).equals(Buffer.from(data.slice(first * 7, last * 7).buffer));
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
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

test("a large file is read and checked only where it is asked for", async () => {
  const files = memory({ crc32 });
  const data = new Uint8Array(70 * 2 ** 20);
  const bytes = await bytesOf({ ...sample, tensors: { rows: { shape: [70 * 1024, 1024], data } } }, files);
  bytes[bytes.length - 1] = 1;
  const file = await openTensorFile(files, bytes);
  expect(await file.readRows("rows", Uint8Array, 5, 6)).toHaveLength(1024);
  expect(files.bytesRead).toBeLessThan(2 * 2 ** 20);
  await expect(file.read("rows", Uint8Array)).rejects.toThrow(/"rows" fails its checksum/);
});

test("labels are stored as tensors", async () => {
  const labels = ["door", "a\tb", "東京"];
  const bytes = await bytesOf({ ...sample, tensors: labelTensors("entities.labels", Labels.from(labels)) });
  expect([...(await readLabels(await openTensorFile(memory(), bytes), "entities.labels"))]).toEqual(labels);
});
