import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { CorpusReader } from "../../src/formats/corpora/read-corpus.js";
import { files } from "../../src/node/files.js";
import { wordsOf } from "../../src/text/tokens.js";

async function read(source, options = {}, reader = new CorpusReader(files, options)) {
  return Array.fromAsync(reader.pages(source));
}

const bytes = (text) => Buffer.from(text);
const page = (title, text, more = "<ns>0</ns>") =>
  `<page><title>${title}</title>${more}<revision><text>${text}</text></revision></page>\n`;
const dump = (...parts) => `<mediawiki>\n${parts.join("")}</mediawiki>\n`;

const DUMP = dump(
  '<siteinfo><namespaces><namespace key="0"/><namespace key="14">Kategorie</namespace></namespaces></siteinfo>',
  page("Öl", "[[fett]]e &amp;amp; &lt;ref&gt;x&lt;/ref&gt;[[Kategorie:Y]]"),
  page("Fett", "#WEITERLEITUNG [[Lipid]]", '<ns>0</ns><redirect title="Lipid"/>'),
  page("Talg", "#WEITERLEITUNG [[lipid#Arten]]", "<redirect/>"),
  page("Kategorie:Y", "old dumps have no ns", ""),
  page("Diskussion:Öl", "no", "<ns>1</ns>"),
);
const PAGES = [
  { title: "Öl", text: "fette & ", links: [[0, 5, "Fett"]] },
  { title: "Fett", redirect: "Lipid" },
  { title: "Talg", redirect: "Lipid" },
];

test("a dump gives its articles and redirects, however it is encoded or cut into chunks", async () => {
  async function* byteByByte() {
    for (const byte of bytes(DUMP)) yield Uint8Array.of(byte);
  }
  for (const source of [bytes(DUMP), gzipSync(DUMP), Buffer.from(`\ufeff${DUMP}`, "utf16le"), byteByByte()]) {
    expect(await read(source)).toEqual(PAGES);
  }
});

test("dumps that were joined end to end are all read", async () => {
  expect(await read(bytes(DUMP + DUMP))).toEqual([...PAGES, ...PAGES]);
});

test("a case-sensitive wiki keeps its titles, and the last revision counts", async () => {
  const history = page("a", "old</text></revision><revision><text>[[b]]");
  expect(await read(bytes(dump("<siteinfo><case>case-sensitive</case></siteinfo>", history)))).toEqual([
    { title: "a", text: "b", links: [[0, 1, "b"]] },
  ]);
});

test.each([
  ["after a page", (text) => bytes(text.slice(0, text.indexOf("<page><title>B")))],
  ["within a page", (text) => bytes(text.slice(0, text.indexOf("second")))],
  ["at broken XML", (text) => bytes(text.replace("second", "a & b"))],
])("a dump that stops %s names the last page, or keeps those before it", async (_, spoil) => {
  const source = spoil(dump(page("A", "first"), page("B", "second")));
  await expect(read(source)).rejects.toThrow(/:3: the dump stops after the page "A".*--skip-bad-lines/);
  expect(await read(source, { skipBadLines: true })).toEqual([{ title: "A", text: "first", links: [] }]);
});

test("a dump whose compression is cut short names the last page too", async () => {
  const whole = gzipSync(dump(...Array.from({ length: 9000 }, (_, at) => page(`P${at}`, "text"))));
  const cut = whole.subarray(0, whole.length - 50);
  await expect(read(cut)).rejects.toThrow(/stops after the page "P\d+" \(the gzip file ends early\)/);
  expect((await read(cut, { skipBadLines: true })).length).toBeGreaterThan(5000);
});

test.each(["utf8", "utf16le"])("a dump in %s that stops within a character names the last page", async (encoding) => {
  const text = `\ufeff<mediawiki>\n${page("A", "a ".repeat(3000))}<page><title>é`;
  const cut = Buffer.from(text, encoding).subarray(0, -1);
  await expect(read(cut)).rejects.toThrow('the dump stops after the page "A"');
  expect(await read(cut, { skipBadLines: true })).toMatchObject([{ title: "A" }]);
});

test.each([
  ["a &quot;b&quot;\n&amp;amp;lt; c", 'a "b"\n&lt; c'],
  ["a &#233;&apos;s &gt; b", "a é's > b"],
  ["a <![CDATA[<text> & b]]> &gt; c", "a  & b > c"],
  ["a<!-- <text> --> b", "a b"],
])("the XML %j reads the same in any chunks, and its lines are counted", async (xml, text) => {
  const whole = `<!-- a note -->${dump(page("A", xml))}`;
  for (const size of [1, 7, 1000]) {
    const chunks = async function* (all = Buffer.from(`\ufeff${whole}`, "utf16le")) {
      for (let at = 0; at < all.length; at += size) yield all.subarray(at, at + size);
    };
    expect(await read(chunks())).toEqual([{ title: "A", text, links: [] }]);
  }
  await expect(read(bytes(`${whole}<mediawiki>`))).rejects.toThrow(`:${whole.split("\n").length}: the dump stops`);
});

test.each(['[{"text":"a"}]', '[\n {"text": "a"}\n]'])("the JSON array %j is not taken for prose", async (text) => {
  await expect(read(bytes(text), { skipBadLines: true })).rejects.toThrow(":1: this is a JSON array");
});

test("bad wikitext costs its own article at most, and is counted", async () => {
  const reader = new CorpusReader(files);
  const source = dump(page("A", "{{a|".repeat(500)), page("B", "b {{open"), page("C", "c"));
  expect((await read(bytes(source), {}, reader)).map(({ title }) => title)).toEqual(["B", "C"]);
  expect(reader.brokenArticles).toBe(2);
});

test("other XML is refused", async () => {
  await expect(read(bytes('<?xml version="1.0"?><rss/>'))).rejects.toThrow(/not a MediaWiki dump.*<rss>/);
});

test("JSON lines give documents and redirects, with titles normalised and links in order", async () => {
  const lines = [
    { title: "palm_tree", text: "a b", links: [{ start: 2, end: 3, target: "b#c" }, [0, 1, "a"]] },
    { title: "x", redirect: "y" },
    { title: 1984, text: "", links: null },
  ];
  expect(await read(bytes(`\ufeff${lines.map((line) => JSON.stringify(line)).join("\r\n\r\n")}`))).toEqual([
    {
      title: "Palm tree",
      text: "a b",
      links: [
        [0, 1, "A"],
        [2, 3, "B"],
      ],
    },
    { title: "X", redirect: "Y" },
    { title: "1984", text: "", links: [] },
  ]);
});

test.each([
  ['{"text":"ab","links":[[1,3,"A"]]}', "link 1 runs from 1 to 3, but the text runs from 0 to 2"],
  ['{"text":"ab","links":[[0,1,"A"],[-1,1,"A"]]}', "link 2 runs from -1"],
  ['{"text":"ab","links":[[0,2,"A"],[1,2,"B"]]}', "two links overlap"],
  ['{"text":"ab","links":[[0,"1","A"]]}', "link 1 is not [start, end, title]"],
  ['{"body":"ab"}', 'expected an object with "text"'],
  ['{"text":', "the line is not valid JSON"],
])("the line %s is named, or skipped", async (line, cause) => {
  const source = bytes(`{"text":"a"}\n${line}\n{"text":"b"}`);
  await expect(read(source)).rejects.toThrow(`<bytes>:2: ${cause}`);
  expect((await read(source, { skipBadLines: true })).map(({ text }) => text)).toEqual(["a", "b"]);
});

test("plain text of one enormous line comes in passages that split no word", async () => {
  const pages = await read(bytes("abcdefghi ".repeat(300_000)));
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ text }) => wordsOf(text)).length).toBe(300_000);
});

test("a folder gives its corpus files at any depth, and lists what it passed over", async () => {
  const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const contents = {
    "a.txt": "one",
    "AA/wiki_00": '{"text":"two"}',
    "b.jsonl.gz": gzipSync('{"text":"three"}'),
    "README.md": "no",
    "titles.tsv": "no\tno",
    ".hidden": "no",
  };
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const reader = new CorpusReader(files);
  expect((await read(folder, {}, reader)).map(({ text }) => text)).toEqual(["two", "one", "three"]);
  expect(reader.skippedFiles).toEqual([join(folder, "README.md"), join(folder, "titles.tsv")]);
  await expect(read(join(folder, "titles.tsv"))).rejects.toThrow(/--graph/);
});

test("documents may be given as objects, at once or as they come", async () => {
  const documents = [{ title: "a", text: "b" }];
  async function* later() {
    yield* documents;
  }
  for (const source of [documents, documents[0], documents.values(), later()]) {
    expect(await read(source)).toEqual([{ title: "A", text: "b", links: [] }]);
  }
  await expect(read([{ text: "a" }, { text: 1 }])).rejects.toThrow("<documents>:2:");
});
