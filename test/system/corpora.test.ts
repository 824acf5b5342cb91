import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { accumulate, assess, readCorpus } from "../../dist/index.js";
import { count } from "../indexing/fixtures.js";
import { kbvec, python } from "./processes.js";

const DUMPS = "../shared/data/text/dumps";
const CUT_DUMP = `${DUMPS}/enwiki-wp2txt-testdata.xml.bz2`;
const folder = mkdtempSync(join(tmpdir(), "kbvec-"));
afterAll(() => rmSync(folder, { recursive: true }));

const LIST_ARTICLES = `
import bz2, json, sys
from xml.etree import ElementTree
path = sys.argv[1]
pages = ElementTree.parse((bz2.open if path.endswith(".bz2") else open)(path, "rb")).findall("{*}page")
print(json.dumps([page.findtext("{*}title") for page in pages
                  if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None]))
`;

test.each([
  "bgwiki-latest-pages-articles-shortened.xml.bz2",
  "dewiki-20170701-sample.xml",
  "dewiki-dbpedia-minidump.xml.bz2",
  "enwiki-dbpedia-minidump.xml.bz2",
  "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2",
  "enwiki-pages-articles-sample.xml.bz2",
  "enwiki-table-markup.xml.bz2",
  "enwiktionary-20150224-pages-articles-multistream.xml.bz2",
])("%s gives the articles that Python finds, free of markup", async (name) => {
  const articles = [];
  for await (const page of readCorpus(`${DUMPS}/${name}`)) if (!page.redirect) articles.push(page);
  expect(articles.map(({ title }) => title)).toEqual(python(LIST_ARTICLES, `${DUMPS}/${name}`));
  expect(articles.flatMap(({ text }) => text.match(/\[\[|\{\{|<ref|thumb\||&nbsp;/g) ?? [])).toEqual([]);
  const targets = articles.flatMap(({ links }) => links.map(([, , title]) => title));
  expect(targets.length).toBeGreaterThan(50);
  expect(targets.filter((title) => /^(Category|Kategorie|Категория|File|Datei):/.test(title))).toEqual([]);
});

test("links.xml has 3 articles, and Tree links to Arecaceae 4 times and to Banana once, as bananas", async () => {
  const { corpus, links, anchors } = await count({ pages: readCorpus("../shared/cases/links.xml") });
  expect(corpus.tally.documents).toBe(3);
  // The links source runs both ways, and Arecaceae links back once.
  expect(links).toEqual({ ":Tree :Arecaceae": 5, ":Arecaceae :Tree": 5, ":Tree :Banana": 1, ":Banana :Tree": 1 });
  expect(Object.keys(anchors).filter((pair) => pair.startsWith(":Banana"))).toEqual([":Banana bananas"]);
});

test("a dump that stops early writes nothing, unless its pages are to be kept", () => {
  const out = join(folder, "cut.safetensors");
  const words = ["accumulate", CUT_DUMP, "-o", out, "--dim", "16"];
  const { status, stderr } = spawnSync(process.execPath, ["dist/cli.js", ...words], { encoding: "utf8" });
  expect([status, stderr, existsSync(out)]).toEqual([1, expect.stringContaining('after the page "April 15"'), false]);
  const report = JSON.parse(kbvec(...words, "--skip-bad-lines", "--json"));
  expect(report).toMatchObject({ documents: 215, skippedLines: 1 });
});

test("standard input gives the bytes that the file does", () => {
  const dump = `${DUMPS}/enwiki-table-markup.xml.bz2`;
  const [piped, named] = ["piped", "named"].map((name) => join(folder, name));
  execFileSync(process.execPath, ["dist/cli.js", "accumulate", "-", "-o", piped], { input: readFileSync(dump) });
  kbvec("accumulate", dump, "-o", named);
  expect(readFileSync(piped).equals(readFileSync(named))).toBe(true);
});

test("an eighth of the corpus already ranks word pairs as people do, and far better than plain sums", async () => {
  const score = async (method) => {
    const vectors = await accumulate("../shared/data/text/enwiki-linked/part-00.jsonl.gz", { method, dim: 100 });
    return (await assess(vectors, "similarity", "../shared/data/text/relatedness/wordsim353.tsv")).score;
  };
  const reflective = await score("reflective");
  expect(reflective).toBeGreaterThan(0.5);
  expect(reflective).toBeGreaterThan((await score("plain")) + 0.2);
});
