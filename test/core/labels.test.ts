import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UnknownLabelError } from "../../src/core/errors.js";
import { Labels } from "../../src/core/labels.js";
import { StringVolumes } from "../../src/core/string-volumes.js";

const text = fc.oneof(
  fc.string({ unit: "binary", maxLength: 9 }),
  fc.string({ unit: fc.constantFrom("a", "b", "\0") }),
  // Long ones are compared eight bytes at a time.
  fc.string({ unit: fc.constantFrom("\0".repeat(7), "\x7f", "\x80", "😀"), maxLength: 5 }),
);

test("labels are numbered as a Set orders them, one by one or in batches, before and after packing", () => {
  const property = fc.property(fc.array(text, { size: "large" }), fc.array(text), (first, second) => {
    const labels = Labels.unpack(Labels.from(first).pack());
    const ids = labels.addAll(second);
    const expected = [...new Set([...first, ...second])];
    expect([...labels]).toEqual(expected);
    expect([...ids]).toEqual(second.map((label) => expected.indexOf(label)));
    expect(expected.map((label) => labels.find(label))).toEqual(expected.map((_, id) => id));
    expect(labels.find("not among them")).toBe(-1);
  });
  fc.assert(property, { seed: 1 });
});

test("adding to unpacked labels leaves the stored arrays alone", () => {
  const packed = Labels.from(["a", "b"]).pack();
  const before = [...new Uint8Array(packed.bytes.buffer)];
  Labels.unpack(packed).add("c");
  expect([...new Uint8Array(packed.bytes.buffer)]).toEqual(before);
});

test.each([[[]], [[1, 2]], [[0, 1]], [[0, 3]], [[0, 2, 1, 2]]])("offsets %j are refused", (offsets) => {
  expect(() => Labels.unpack({ bytes: Uint8Array.of(97, 98), offsets: Uint32Array.from(offsets) })).toThrow("damaged");
});

test("a label stored twice is refused", () => {
  const labels = Labels.unpack({ bytes: Uint8Array.of(97, 97), offsets: Uint32Array.of(0, 1, 2) });
  expect(() => labels.find("a")).toThrow("twice");
});

describe("resolve", () => {
  const live = Labels.from([
    "http://example.org/Paris",
    "http://other.org/ns#Paris",
    "http://dbpedia.org/resource/M%C3%A1laga",
    "/m/027rn",
    "door_1",
    "Málaga CF",
  ]);
  live.addPrefix("ex", "http://example.org/");
  live.setName(4, undefined, ["portal_2"]);
  live.setName(3, "Dominican_Republic");
  const labels = Labels.unpack(live.pack());

  test.each([
    ["ex:Paris", 0],
    ["<http://other.org/ns#Paris>", 1],
    ["dbr:Málaga", 2],
    ["Málaga", 2],
    ["dominican republic", 3],
    ["portal_2", 4],
    [" Ma\u0301laga CF ", 5],
  ])("finds %s", (typed, id) => expect(labels.resolve(typed, "entity")).toBe(id));

  test("shows display names, and not aliases", () => {
    expect([3, 4, 5].map((id) => labels.nameOf(id))).toEqual(["Dominican_Republic", undefined, undefined]);
  });

  test("lists the meanings of an ambiguous name", () => {
    expect(() => labels.resolve("Paris", "entity")).toThrow(/fits 2 labels.*example.org\/Paris.*ns#Paris/);
    expect(labels.lookup("Paris")).toBe(-1);
  });

  test("suggests the nearest spelling", () => {
    const error = new UnknownLabelError('Unknown entity "dor_1". Did you mean "door_1"?', "dor_1", ["door_1"]);
    expect(() => labels.resolve("dor_1", "entity")).toThrow(error);
  });

  test("says that a label may have been left out, and keeps the names of the rest", () => {
    const kept = Labels.unpack(labels.select([3, 0]).pack());
    expect(() => kept.resolve("door_1", "entity")).toThrow("among the 4 left out");
    expect([kept.lookup("Dominican Republic"), kept.lookup("ex:Paris")]).toEqual([0, 1]);
  });
});

test("stored labels are found alike by the first searches, which build no table, and by later ones", () => {
  const property = fc.property(fc.uniqueArray(text), text, (stored, stranger) => {
    const packed = Labels.from(stored).pack();
    const warm = Labels.unpack(packed);
    for (const label of [...stored, stranger]) {
      const id = stored.indexOf(label);
      expect([Labels.unpack(packed).find(label), warm.find(label)]).toEqual([id, id]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("labels in several volumes are numbered, found and stored as those in one", () => {
  const batches = fc.array(fc.array(fc.string({ unit: fc.constantFrom(..."abé"), maxLength: 4 })), { size: "medium" });
  const property = fc.property(batches, (given) => {
    const volumes = new StringVolumes(undefined, 8);
    const distinct = [...new Set(given.flat())];
    const ids = given.flatMap((batch, at) =>
      at % 2 ? batch.map((text) => volumes.add(text)) : [...volumes.addAll(batch)],
    );
    expect(ids).toEqual(given.flat().map((text) => distinct.indexOf(text)));

    const fields = volumes.sets.flatMap(({ list }, at) =>
      list.pack().map((data, field) => [["bytes", "offsets"][field] + (at ? `.${at}` : ""), data]),
    );
    const labels = Labels.unpack(Labels.unpack(Object.fromEntries(fields)).pack());
    expect([...labels]).toEqual(distinct);
    expect([...distinct, "none"].map((text) => labels.find(text))).toEqual([...distinct.keys(), -1]);
    expect([...labels.select([...distinct.keys()].reverse())]).toEqual(distinct.toReversed());
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
