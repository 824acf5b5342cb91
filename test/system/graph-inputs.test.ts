import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Parser, Store } from "n3";
import { afterAll, describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { readBytes } from "../../src/formats/bytes/compression.js";
import { readPairs } from "../../src/formats/tables/read-lists.js";
import { auditGraph, readGraph, readRows } from "../../src/node/api/graphs.js";
import { files } from "../../src/node/files.js";
import { chunked, triplesOf } from "../formats/graph-fixtures.js";

const CASES = "../shared/cases";
const GRAPHS = "../shared/data/graphs";
const scratch = mkdtempSync(join(tmpdir(), "kbvec-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const cellsOf = (path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));

describe("cases", () => {
  test.each([
    "clean.tsv",
    "bom-crlf-no-final-newline.tsv",
    "unicode-text.txt",
    "header.csv",
    "title-semicolons-empty-rows.csv",
    "columns-reordered.csv",
    "padded-and-repeated.tsv",
    "two-streams.tsv.bz2",
    "two-members.tsv.gz",
  ])("%s is the clean graph, however it is cut", async (name) => {
    const path = join(CASES, name);
    for (const source of [path, ...[1, 2, 3, 17].map((size) => chunked(readFileSync(path), [size]))]) {
      expect(triplesOf(await readGraph(source))).toEqual(cellsOf(`${CASES}/clean.tsv`));
    }
  });

  test("awkward labels stay as typed", async () => {
    expect(triplesOf(await readGraph(`${CASES}/awkward-labels.tsv`))).toEqual(cellsOf(`${CASES}/awkward-labels.tsv`));
  });

  test("a cut file is an error even when bad lines are skipped", async () => {
    await expect(readGraph(`${CASES}/cut.tsv.bz2`, { skipBadLines: true })).rejects.toThrow("ends early");
  });

  test("another encoding must be named", async () => {
    const path = `${CASES}/windows-1252.csv`;
    await expect(readGraph(path)).rejects.toThrow(/:2: .*UTF-8.*--encoding/);
    expect([...(await readGraph(path, { encoding: "windows-1252" })).entities]).toEqual(["Málaga", "Andalucía"]);
  });

  test.each([
    ["short-line.tsv", 0],
    ["bad-iri.nt", 1],
  ])("%s fails at line 2, or skips it", async (name, literals) => {
    await expect(readGraph(join(CASES, name))).rejects.toMatchObject({ name: "InputError", line: 2 });
    const { facts, report } = await readGraph(join(CASES, name), { skipBadLines: true });
    expect([facts.length / 3, report.skippedLines, report.literals]).toEqual([2, 1, literals]);
  });
});

describe("public graphs have the counts that their sources give", () => {
  test.each([
    ["wn18", 40_943, 18, 141_442, 5000, 5000],
    ["wn18rr", 40_943, 11, 86_835, 3034, 3134],
    ["fb15k-237", 14_541, 237, 272_115, 17_535, 20_466],
    ["umls", 135, 46, 5216, 652, 661],
    ["kinship", 104, 25, 8544, 1068, 1074],
    ["nations", 14, 55, 1592, 199, 201],
    ["countries-s1", 271, 2, 1110, 24, 24],
    ["countries-s2", 271, 2, 1062, 24, 24],
    ["countries-s3", 271, 2, 984, 24, 24],
    ["codex-s", 2034, 42, 32_888, 1827, 1828],
    ["dbpedia77k", 76_651, 150, 140_760, 16_334, 32_934],
    ["dbpedia50", 30_449, 365, 32_203, 399, 10_930],
  ])("%s", async (name, ...counts) => {
    const { entities, relations, facts, valid, test } = await readGraph(join(GRAPHS, name));
    expect([entities.size, relations.size, ...[facts, valid, test].map((split) => split.length / 3)]).toEqual(counts);
  });

  test.each([
    ["wn11", 110_361, 5218, 21_088],
    ["fb13", 316_232, 11_816, 47_466],
  ])("%s, half of whose held-out rows are false", async (name, train, valid, test) => {
    const { facts, report } = await readGraph(join(GRAPHS, name));
    expect([facts.length / 3, report.falseRows]).toEqual([train, (valid + test) / 2]);
    expect((await readRows(join(GRAPHS, name))).truth).toHaveLength(test);
  });

  test.each([
    ["article_categories_en.tql", 49],
    ["dbpedia_3.4_instancetype_en.nt", 110],
    ["instance-types_lang_ga_marvin_2019.ttl.bz2", 10_735],
    ["mappingbased-objects_hy.ttl", 781],
    ["mappingbased_objects_en.tql", 49],
    ["redirects.tql", 39],
    ["sample_dbpedia_nt_file.nt", 155],
  ])("%s", async (name, statements) => {
    expect((await readRows(join(GRAPHS, "dbpedia-raw", name))).triples).toHaveLength(3 * statements);
  });

  test.each([
    ["dbpedia-ontology/classes.tsv.gz", 790],
    ["dbpedia50/types.tsv.gz", 32_831],
    ["dbpedia77k/types.tsv.gz", 408_752],
  ])("%s is pairs, and no graph", async (name, rows) => {
    await expect(readGraph(join(GRAPHS, name))).rejects.toThrow("expected 3 columns");
    let count = 0;
    await readPairs(files, join(GRAPHS, name), () => count++);
    expect(count).toBe(rows);
  });

  test("dumps that do not load say why", async () => {
    const czech = `${GRAPHS}/dbpedia-raw/instance-types_lang_cs.ttl.bz2`;
    await expect(readGraph(czech)).rejects.toThrow("not valid UTF-8");
    const { triples, report } = await readRows(czech, { skipBadLines: true });
    expect([triples.length / 3, report.skippedLines]).toEqual([153_034 - 255, 255]);
    const literals = `${GRAPHS}/dbpedia-raw/specific-mappingbased-properties_lang_ga.ttl.bz2`;
    await expect(readGraph(literals)).rejects.toThrow("1645 statements have a literal");
  });

  test("names come from a folder's file, and from rdfs:label", async () => {
    const { entities } = await readGraph(`${GRAPHS}/fb15k-237`);
    expect(entities.at(entities.resolve("Dominican Republic", "entity"))).toBe("/m/027rn");
    const ontology = await readGraph(`${GRAPHS}/dbpedia-ontology/dbo-snapshots.ttl.gz`);
    expect(ontology.entities.nameOf(ontology.entities.resolve("dbo:SoccerClub", "entity"))).toBe("soccer club");
  });

  test("WN18 leaks through inverses, and WN18RR does not", async () => {
    const { leaked, reversed } = (await auditGraph(`${GRAPHS}/wn18`)).test;
    // Dettmers and others (2018) give 94%.
    for (const share of [leaked, reversed]) expect(share).toBeCloseTo(0.94, 2);
    expect((await auditGraph(`${GRAPHS}/wn18rr`)).test).toMatchObject({ inverse: 0, unseenFacts: 210 });
  });
});

describe("the W3C suites for RDF 1.1", () => {
  execFileSync("tar", ["xzf", "../shared/data/formats/w3c-rdf-tests.tar.gz", "-C", scratch]);
  const MANIFEST = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";

  /** Blank nodes may be named in any way, so only their number and their places are compared. */
  function shapeOf(triples) {
    const blanks = new Set(triples.flat().filter((label) => label.startsWith("_:")));
    return [
      blanks.size,
      triples.map((triple) => triple.map((label) => (blanks.has(label) ? "_" : label.normalize())).join(" ")).sort(),
    ];
  }

  test.each([
    ["n-triples", 70],
    ["n-quads", 87],
    ["turtle", 313],
  ])("%s", async (suite, size) => {
    const folder = join(scratch, `w3c-rdf-tests/rdf/rdf11/rdf-${suite}`);
    const baseIRI = `https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-${suite}/`;
    const manifest = new Store(new Parser({ baseIRI }).parse(readFileSync(join(folder, "manifest.ttl"), "utf8")));
    const actions = manifest.getQuads(null, `${MANIFEST}action`, null, null);
    expect(actions).toHaveLength(size);
    for (const {
      subject,
      object: { value: base },
    } of actions) {
      const outcome = await readRows(join(folder, basename(base)), { base }).then(triplesOf, ({ message }) =>
        message.includes("there are no facts") ? [] : message,
      );
      const [type] = manifest.getObjects(subject, "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", null);
      if (type.value.includes("Negative")) expect.soft(String(outcome), base).toMatch(/:\d+: .*not valid/);
      else expect.soft(outcome, base).toBeInstanceOf(Array);

      const [result] = manifest.getObjects(subject, `${MANIFEST}result`, null);
      if (!result) continue;
      const quads = new Parser().parse(readFileSync(join(folder, basename(result.value)), "utf8"));
      const links = quads.filter(({ object }) => object.termType !== "Literal");
      expect
        .soft(shapeOf(outcome), base)
        .toEqual(shapeOf(links.map((quad) => [quad.subject.id, quad.predicate.id, quad.object.id])));
    }
  });
});

describe("files that other programs wrote", () => {
  const random = new Random(1);
  const CONTENTS = {
    empty: Buffer.alloc(0),
    "one byte": Buffer.from("a"),
    noise: Buffer.from(new Uint8Array(6_000_000).map(() => random.word())),
    "skewed bytes": Buffer.from(new Uint8Array(1_000_000).map(() => Math.clz32(random.word()))),
    "one long run": Buffer.alloc(20_000_000, 7),
    "a short period": Buffer.alloc(1_000_000, "abc"),
    "a long period": Buffer.alloc(
      15_000,
      new Uint8Array(5000).map(() => random.word()),
    ),
  };

  describe.each(["bzip2 -1", "bzip2 -9", "zstd -3"])("%s", (command) => {
    test.each(Object.keys(CONTENTS))("%s", async (name) => {
      const [program, level] = command.split(" ");
      const compressed = execFileSync(program, [level, "-c"], { input: CONTENTS[name], maxBuffer: Infinity });
      const chunks = await Array.fromAsync(readBytes({ name, chunks: chunked(compressed, [65_521]) }));
      expect(Buffer.concat(chunks).equals(CONTENTS[name])).toBe(true);
    });
  });

  test("pandas", async () => {
    const folder = mkdtempSync(join(scratch, "pandas-"));
    const script = `
import csv, pandas
frame = pandas.DataFrame({"tail": ['say "b", twice', "東", "x"], "head": ["007", "NaN", "y"], "relation": "r", "label": [True, True, False]}, index=[5, 7, 9])
frame.to_csv("plain.csv"); frame.to_csv("packed.csv.bz2", sep=";"); frame.to_csv("quoted.tsv", sep="\\t", quoting=csv.QUOTE_ALL)
frame.to_json("lines.jsonl", orient="records", lines=True); frame.to_json("array.json", orient="records")
for codec in ["snappy", "zstd", "gzip", "brotli", "lz4", "none"]: frame.astype({"relation": "category"}).to_parquet(f"{codec}.parquet", compression=codec, row_group_size=2)`;
    execFileSync(process.env.KBVEC_PYTHON ?? "python3", ["-c", script], { cwd: folder });
    for (const name of readdirSync(folder)) {
      expect(triplesOf(await readGraph(join(folder, name))), name).toEqual([
        ["007", "r", 'say "b", twice'],
        ["NaN", "r", "東"],
      ]);
    }
    writeFileSync(join(folder, "cut.parquet"), readFileSync(join(folder, "snappy.parquet")).subarray(0, -9));
    await expect(readGraph(join(folder, "cut.parquet"))).rejects.toThrow("ends early");
  });
});
