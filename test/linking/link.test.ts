import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { mergeDictionaries } from "../../src/linking/merge-dictionaries.js";
import { PASSAGE_LENGTH } from "../../src/linking/passage.js";
import { accumulate, createLinker, createVectors, link, loadVectors } from "../../src/node/index.js";
import { article, wiki } from "./fixtures.js";

const SMALL = { dim: 16, minCount: 1, threads: 1 };
const MYTH = "Paris was Helen's lover in the war of Troy";
const pairs = (links) => links.map(({ text, label }) => `${text}=${label}`);

let vectors, linker;
beforeAll(async () => {
  vectors = await accumulate(wiki(), SMALL);
  linker = await createLinker(vectors);
});

describe("the dictionary", () => {
  const pages = [
    article("A", "[[Paris]] and [[Paris]], or [[Paris (mythology)|PARIS]]. [[Lutetia|Paris]] is near [[New York]]."),
    article("B", "Paris is not linked here, but [[New York City|New York]] is."),
    article("C", "In paris, new york and [[Rome]]."),
    { title: "Plain", text: "Paris, in a text with no links, says nothing of how often it is one." },
    { title: "Lutetia", redirect: "Paris" },
    { title: "Big Apple", redirect: "New York City" },
  ];

  test("counts links and documents, after redirects", async () => {
    const own = await createLinker(await accumulate(pages, SMALL));
    expect(await own.lookUp("paris")).toEqual({
      linkProbability: 1 / 3,
      candidates: [
        { label: ":Paris", links: 3, prior: 0.75 },
        { label: ":Paris_(mythology)", links: 1, prior: 0.25 },
      ],
    });
    expect((await own.lookUp("New York")).linkProbability).toBe(2 / 3);
    expect((await own.lookUp("Big Apple")).candidates).toEqual([{ label: ":New_York_City", links: 0, prior: 1 }]);
    expect(await own.lookUp("New")).toEqual({ linkProbability: 0, candidates: [] });
  });

  test("of two parts merges into that of the whole", async () => {
    const all = wiki();
    const parts = [await accumulate(all.slice(0, 30), SMALL), await accumulate(all.slice(30), SMALL)];
    parts[0].attachments.add(await mergeDictionaries(parts));
    const merged = await createLinker(parts[0]);
    for (const phrase of ["Paris", "Mercury", "Eiffel Tower", "C", "東京都"]) {
      expect(await merged.lookUp(phrase)).toEqual(await linker.lookUp(phrase));
    }
    expect(pairs(await merged.link(MYTH))).toEqual(pairs(await linker.link(MYTH)));
  });

  test("keeps the commonest senses where all do not fit the memory, and counts the rest", async () => {
    const rare = Array.from({ length: 20_000 }, (_, at) => `[[R${at}|word]]`).join(" ");
    let cut;
    const options = { ...SMALL, minCount: 2, memory: 16, onReport: ({ cutAnchors }) => (cut = cutAnchors) };
    const tight = await accumulate([article("Rare", rare), ...wiki()], options);
    const own = await createLinker(tight);
    expect(own.knowledge.dictionary.targets.length).toBeLessThan(2 ** 14);
    const kept = own.knowledge.dictionary.counts.reduce((sum, count) => sum + count);
    expect(cut).toBe(20_000 + wiki().flatMap(({ links }) => links).length - kept);
    expect((await own.lookUp("Paris")).candidates).toEqual((await linker.lookUp("Paris")).candidates);
  });

  test("is saved with the vectors", async () => {
    const chunks = [];
    await vectors.save(new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }));
    const loaded = await loadVectors(Buffer.concat(chunks));
    expect(await link(loaded, MYTH, { kernels: "scalar" })).toEqual(await linker.link(MYTH));
  });

  test("of a graph alone holds its entities' names", async () => {
    const graph = [
      ["Pablo_Picasso", "bornIn", "Málaga"],
      ["Antonio_Banderas", "bornIn", "Málaga"],
    ];
    const found = await link(await accumulate([], { ...SMALL, graph }), "A work by Pablo Picasso.");
    expect(pairs(found)).toEqual(["Pablo Picasso=:Pablo_Picasso"]);
  });

  test("is asked for where vectors have none", async () => {
    await expect(link(await createVectors([["paris", [1]]]), "Paris")).rejects.toThrow(
      /no anchor dictionary.*accumulate/,
    );
    await expect(link(await accumulate([{ text: "a b a" }], SMALL), "a")).rejects.toThrow(/no anchor dictionary/);
  });
});

describe("link", () => {
  test("lets the context overrule the commonest target", async () => {
    expect((await linker.lookUp("Paris")).candidates[0].label).toBe(":Paris");
    expect(pairs(await linker.link(MYTH))).toEqual(["Paris=:Paris_(mythology)", "Helen=:Helen_of_Troy", "Troy=:Troy"]);
    expect(pairs(await linker.link("The river Seine and the Louvre museum are in Paris"))).toContain("Paris=:Paris");
    expect(pairs(await linker.link(MYTH.toLowerCase()))).toContain("paris=:Paris_(mythology)");
  });

  test("takes in a name's own marks, and no others", async () => {
    const found = await linker.link(
      "(Yahoo!) uses C++, C. The Eiffel\nTower, not the Eiffel. Tower or Eiffel\n\nTower.",
      { threshold: 0 },
    );
    expect(pairs(found)).toEqual(["Yahoo!=:Yahoo!", "C++=:C++", "C=:C_(language)", "Eiffel\nTower=:Eiffel_Tower"]);
  });

  test("gives offsets in the user's own string", async () => {
    const text = `👩‍👩‍👧 İstanbul ﬁ ${"Málaga".normalize("NFD")}🎉と東京都に \ud800 Unix`;
    const found = await linker.link(text, { threshold: 0 });
    expect(found.map(({ label }) => label)).toEqual([":Málaga", ":東京都", ":Unix"]);
    expect(found.map(({ start, end }) => text.slice(start, end))).toEqual([
      "Málaga".normalize("NFD"),
      "東京都",
      "Unix",
    ]);
  });

  test.each(["", " \n", "zzz qqq", "😀😀", "\u0301", "the of and"])("finds nothing in %j", async (text) => {
    expect(await linker.link(text)).toEqual([]);
  });

  test("scores a mention at the end of a line alike, however lines end", async () => {
    const ends = [1, 2, 3].map((at) => article(`End ${at}`, "The lover was [[Paris (mythology)|Paris]]\nin the war."));
    const own = await createLinker(await accumulate([...wiki(), ...ends], SMALL));
    const found = await own.link("to Paris\nand", { threshold: 0 });
    expect(found).toHaveLength(1);
    expect(await own.link("to Paris\r\nand", { threshold: 0 })).toEqual(found);
  });

  test.each(["\n", "\r\n"])("cuts wrapped text between paragraphs, where lines end with %j", async (end) => {
    const paragraph = `The Eiffel${end}Tower ${"-".repeat(999)}${end}${end}`;
    expect(await linker.link(paragraph.repeat(70), { threshold: 0 })).toHaveLength(70);
  });

  test("never overlaps, and never strays from the text", async () => {
    const piece = fc.oneof(
      fc.constantFrom("Paris", "C", "+", "Yahoo", "!", " ", "Eiffel Tower", "東京", "都"),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    const holds = async (pieces) => {
      const text = pieces.join("");
      let free = 0;
      for (const found of await linker.link(text, { threshold: 0 })) {
        expect(found.start).toBeGreaterThanOrEqual(free);
        expect(found.text).toBe(text.slice(found.start, (free = found.end)));
        expect(found.score >= 0 && found.score <= 1).toBe(true);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(piece, { maxLength: 20 }), holds), { seed: 1, numRuns: 200 });
  });

  test("links a long text alike in any chunks, with given mentions across its cuts", async () => {
    const line = `${"😀 filler ".repeat(30)}Eiffel Tower `;
    const text = line
      .repeat(Math.ceil((2.5 * PASSAGE_LENGTH) / line.length))
      .replaceAll("r E", "r-E")
      .replaceAll("r 😀", "r-😀")
      .replaceAll("😀 ", "😀");
    const mentions = Array.from(text.matchAll(/Eiffel Tower/g), ({ index }) => ({ start: index, end: index + 12 }));
    const whole = await linker.link(text, { mentions });
    expect(whole.map(({ start, end, label }) => ({ start, end, label }))).toEqual(
      mentions.map((span) => ({ ...span, label: ":Eiffel_Tower" })),
    );
    const batches = await Array.fromAsync(linker.linkChunks(text.match(/.{1,999}/gs), { mentions }));
    expect(batches).toHaveLength(3);
    expect(batches.flat()).toEqual(whole);
  });

  test("links just the given mentions, and leaves out one that names nothing known", async () => {
    const mentions = [
      { start: 18, end: 23 },
      { start: 0, end: 5 },
    ];
    expect(pairs(await linker.link(MYTH, { mentions }))).toEqual(["Paris=:Paris_(mythology)"]);
    expect(await linker.link(MYTH, { mentions: [] })).toEqual([]);
  });

  test("refuses what it cannot use", async () => {
    await expect(linker.link(5)).rejects.toThrow("must be a string");
    await expect(linker.link("Paris", { mentions: [{ start: 0, end: 6 }] })).rejects.toThrow("the text ends at 5");
    await expect(linker.link("Paris", { mentions: [{ start: 3, end: 3 }] })).rejects.toThrow("Mention 1 runs from 3");
    await expect(linker.link("Paris", { mentions: [null] })).rejects.toThrow("Mention 1 must be an object");
    await expect(linker.link("Paris", { threshold: 2 })).rejects.toThrow("threshold must be");
    await expect(linker.link("Paris", { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
    await expect(createLinker(vectors, { weights: {} })).rejects.toThrow("fitLinker");
  });
});
