import * as fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeTitle } from "../../src/text/titles.js";
import { tokenize, Tokens, wordsOf } from "../../src/text/tokens.js";

test.each([
  ["Helen's lover, in_Troy (1200 BC).", ["helen", "s", "lover", "in", "troy", "1200", "bc"]],
  ["Cafe\u0301 CAFÉ caf\u00adé", ["café", "café", "café"]],
  ["Москва — столица", ["москва", "столица"]],
  ["हिन्दी भाषा", ["हिन्दी", "भाषा"]],
  ["我爱北京。好", ["我爱", "爱北", "北京", "好"]],
  ["2020年のiPhone", ["2020", "年の", "iphone"]],
  ["コーヒー", ["コー", "ーヒ", "ヒー"]],
  ["ที่นี่ดี", ["ที่นี่", "นี่ดี"]],
  ["𠮷野家", ["𠮷野", "野家"]],
  ["a👩‍👩‍👧b ❤️ \ud800c", ["a", "b", "c"]],
  [`${"x".repeat(101)} y`, ["y"]],
  ["", []],
])("%j is cut into its words", (text, words) => {
  expect(wordsOf(text)).toEqual(words);
});

test("offsets count UTF-16 units of the given text", () => {
  expect([...tokenize("😀 İs e\u0301")].map(({ start, end }) => [start, end])).toEqual([
    [3, 5],
    [6, 8],
  ]);
});

test("a cursor keeps within its span", () => {
  const tokens = new Tokens("one bananas two", 4, 10);
  expect([tokens.next(), tokens.word, tokens.next()]).toEqual([true, "banana", false]);
});

test("spaced scripts are cut as a regular expression cuts them", () => {
  const unit = fc.constantFrom(..."aZ9_ -.\néßЖ𝐀😀\u0301@[`{/:");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      const expected = text.match(/[\p{L}\d][\p{L}\p{M}\d]*/gu) ?? [];
      expect(wordsOf(text)).toEqual(expected.map((word) => word.toLowerCase().normalize()));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [" palm__family ", "Palm family"],
  ["Arecaceae#Range", "Arecaceae"],
  ["e\u0301cole\u00a0normale\u200e", "École normale"],
  ["ß", "ß"],
  ["თბილისი", "თბილისი"],
  ["#metoo", "#metoo"],
])("the title %j is %j", (typed, title) => {
  expect(normalizeTitle(typed)).toBe(title);
});
