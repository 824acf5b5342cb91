import { expect, test } from "vitest";
import { BadLines } from "../../src/formats/bytes/bad-lines.js";
import { readNif } from "../../src/formats/sets/nif.js";
import { platform } from "../../src/node/platform.js";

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
