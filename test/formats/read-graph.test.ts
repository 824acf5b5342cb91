import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { readPairs } from "../../src/formats/tables/read-lists.js";
import { placeOfRow } from "../../src/graph/graph.js";
import { readGraph, readLabelList, readQueries, readRows } from "../../src/node/api/graphs.js";
import { files } from "../../src/node/files.js";
import { bytesOf, chunked, fileOf, read, triplesOf } from "./graph-fixtures.js";

const TWO = [
  ["a", "r", "b"],
  ["b, c", "s", "d"],
];

describe("tables as people save them", () => {
  test.each([
    ["comments and blank rows", "# facts\n\na\tr\tb\n\t\t\nb, c\ts\td\t\n"],
    ["spaces after commas", 'a, r, b\n"b, c", "s", d'],
    ["a space before a quote", 'relation, head, tail\nr, a, b\ns, "b, c", d'],
    ["semicolons", "a;r;b\nb, c;s;d"],
    ["Excel's hint", "sep=|\na|r|b\nb, c|s|d"],
    ["a title", 'Facts, 2024\n\nHead,Relation,Tail\na,r,b\n"b, c",s,d'],
    ["a pandas index", ',head,relation,tail\n0,a,r,b\n1,"b, c",s,d'],
    ["a pandas index without names", ',0,1,2\n0,a,r,b\n1,"b, c",s,d'],
    ["a pandas index without a header", '0,a,r,b\n1,"b, c",s,d'],
    ["R's write.table", '"head"\t"relation"\t"tail"\n"1"\t"a"\t"r"\t"b"\n"2"\t"b, c"\t"s"\t"d"'],
    ["a table that starts at B2", ";;;\n;a;r;b\n;b, c;s;d"],
    ["a column named source beside the subject", "source;subject;predicate;object\nx;a;r;b\ny;b, c;s;d"],
    ["SPARQL's variables as CSV", 's,p,o\na,r,b\n"b, c",s,d'],
    ["SPARQL's variables as TSV", "?s\t?p\t?o\na\tr\tb\nb, c\ts\td"],
    ["initials in another order", ',H,T,R\n0,a,b,r\n1,"b, c",d,s'],
    ["a verb for the relation", "Subject;Verb;Object\na;r;b\nb, c;s;d"],
    ["longer column names", "Tail entity;head_label;relation type\nb;a;r\nd;b, c;s"],
    ["a note that spans lines", 'head,relation,tail,note\na,r,b,"one\n""two"",\nthree"\n"b, c",s,d,'],
    ["two files joined", "head;relation;tail\na;r;b\n\ufefftail;relation;head\nd;s;b, c"],
    ["weights", "a\tr\tb\t0\nb, c\ts\td\t0.5"],
    ["JSON lines", '{"subject":"a","predicate":"r","object":"b"}\n["b, c","s","d"]'],
    ["a JSON array", JSON.stringify(TWO, undefined, 2)],
  ])("%s", async (_, text) => expect(await read("facts", text)).toEqual(TWO));

  test("delimiters and columns can be named", async () => {
    expect(await read("f", 'a  r b\n"b, c" s d', { delimiter: " " })).toEqual(TWO);
    expect(await read("f", "Source;Target;Type\na;b;r\nb, c;d;s")).toEqual(TWO);
    await expect(read("f", "Source,Target,Type,Label\na,b,Directed,r")).rejects.toThrow(/type or label.*--columns/);
    expect(await read("f", "To;From;Kind\nb;a;r\nd;b, c;s", { columns: ["from", "kind", "to"] })).toEqual(TWO);
    expect(await read("f", "a;b;r\nb, c;d;s;x", { columns: [1, 3, 2] })).toEqual(TWO);
  });

  test("a row that names only some roles is a fact, and labels are only trimmed and composed", async () => {
    const text = 'head\tpart_of\tbody\n#metoo\tis\t0.10\n"x" y\tis\t e\u0301 ';
    expect((await read("f", text)).flat()).toEqual([
      "head",
      "part_of",
      "body",
      "#metoo",
      "is",
      "0.10",
      '"x" y',
      "is",
      "é",
    ]);
  });

  test.each([
    ["a\tr\tb\n\nb\tr\n", "f:3: expected 3 columns (head, relation, tail), found 2."],
    ["a\tr\tb\nb\t\tc\n", "f:2: the relation is empty."],
    ["a,r,b\nb,r,c\nWashington, D.C.,r,c\n", "f:3: expected 3 columns, found 4."],
    ['a,r,b\n"b,r,c\nc,r,d\n', "f:2: a quoted cell is not closed"],
    ["x,y,z\nhead,relation,tail\na,r,b", "f:1: this row is above the header"],
    ["a,b;r;c,d", "both commas and semicolons"],
    ["a,r,b,1\na,r,c,wrong", "f:2: other rows are marked"],
    ["Pablo Picasso,r,b\0", "f:1: the line holds a zero byte"],
    ["a r b", "--delimiter"],
    ["a\tr\tb\t1\na\tr\tc\t-1\na\tr\td\n", "f:3: other rows are marked true or false"],
    ['["a","r","b"]\n["a","r"', "f:2: not valid JSON"],
    ['["a","r",12345678901234567890]', "f:1: the tail must be"],
    ['<?xml version="1.0"?>', "Convert RDF/XML"],
    ["", "f: there are no facts."],
    ["head,relation,tail\n", "f: there are no facts."],
  ])("%j is refused", (text, message) => expect(read("f", text)).rejects.toThrow(message));

  test("an open quote costs only its own line", async () => {
    const graph = await readGraph(fileOf("f", 'a,r,b\n"x,r,y\n"b, c",s,d\nshort'), { skipBadLines: true });
    expect(triplesOf(graph)).toEqual(TWO);
    expect(graph.report.skippedExamples.map((example) => example.slice(0, 3))).toEqual(["f:2", "f:4"]);
  });
});

describe("false rows", () => {
  test.each([
    "a\tr\tb\t1\na\tr\tx\t-1\na\tr\tb\t1",
    "a;r;b;1,0\na;r;x;(1)\na;r;b;1E+00",
    "a,r,b,TRUE\na,r,x,FALSE\na,r,b,TRUE",
    "head,relation,tail,note,label\na,r,b,,1.0\na,r,x,,0.0\na,r,b,,1.0",
    "head,relation,tail,year,truth\na,r,b,2001,1\na,r,x,2002,-1\na,r,b,2003,1",
    '["a","r","b",true]\n["a","r","x",false]\n["a","r","b",true]',
    '["a","r","b"]\n["a","r","x",false]\n["a","r","b"]',
    '{"head":"a","relation":"r","tail":"b"}\n{"head":"a","relation":"r","tail":"x","truth":false}\n["a","r","b"]',
  ])("are rows but never facts: %j", async (text) => {
    const graph = await readGraph(fileOf("f", text));
    expect([triplesOf(graph), [...graph.entities]]).toEqual([[["a", "r", "b"]], ["a", "b"]]);
    expect(graph.report).toMatchObject({ falseRows: 1, repeats: 1 });
    expect([...(await readRows(fileOf("f", text))).truth]).toEqual([1, 0, 1]);
  });
});

describe("RDF", () => {
  test("Turtle gives links, prefixes and names, English first", async () => {
    const graph = await readGraph(
      bytesOf(`@prefix : <http://x/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :a rdfs:label "Ah"@de, "Ay"@en, "A" ; :r :b, [ :r :a ] ; :age 3 .`),
    );
    expect([...graph.entities].sort()).toEqual(["_:[1]", "http://x/a", "http://x/b"]);
    expect(graph.entities.nameOf(graph.entities.resolve(":a", "entity"))).toBe("Ay");
    expect([graph.facts.length / 3, graph.report.literals]).toEqual([3, 4]);
  });

  test("TriG and N-Quads ignore graph names", async () => {
    const fact = [["x:a", "x:r", "x:b"]];
    expect(await read("f.trig", "<x:g> { <x:a> <x:r> <x:b> .\n}")).toEqual(fact);
    expect(await read("f", "<x:a> <x:r> <x:b> <x:g> .")).toEqual(fact);
  });

  test("blank nodes belong to their file", async () => {
    const file = () => fileOf("f.nt", "_:n <x:r> <x:a> .\n_:n <x:r> <x:b> .");
    expect([...(await readGraph([file(), file()])).entities]).toEqual(["_:n", "x:a", "x:b", "_:n@2"]);
  });

  test("a dump in Turtle can lose a line, and a later error has the right number", async () => {
    const dump = "<x:a> <x:r> <x:b> .\n<x:a b#c> <x:r> <x:b> .\n<x:a> <x:r> \"'''b\\\"\" .\n<x:b> a <x:c> .\n";
    expect(await read("f.ttl", dump, { skipBadLines: true })).toHaveLength(2);
    await expect(read("f.ttl", `${dump}<x:a>\n<x:r> no:b .`, { skipBadLines: true })).rejects.toThrow("f.ttl:6: ");
  });

  test("deep nesting is refused", async () => {
    await expect(read("f.ttl", `<x:a> <x:r> ${"(".repeat(5000)} .`)).rejects.toThrow("nest past the limit");
  });
});

test("filters count once, and apply to every split", async () => {
  const train = fileOf("t", "a,r,b\nb,r,c\nc,r,a\nc,r,d\na,s,b\nd,x,a");
  const splits = { train, test: fileOf("t", "b,r,a\nd,r,a") };
  const graph = await readGraph(splits, { minEntityFacts: 2, minRelationFacts: 2, dropRelations: ["x"] });
  expect([triplesOf(graph).join(" "), triplesOf(graph, graph.test).join(" ")]).toEqual(["a,r,b b,r,c c,r,a", "b,r,a"]);
  expect(graph.report.filtered).toBe(4);
  expect(() => graph.entities.resolve("d", "entity")).toThrow("left out");
  expect(await read("f", "a,r,b\na,s,c", { keepRelations: ["s"] })).toEqual([["a", "s", "c"]]);
  await expect(readGraph(train, { keepRelations: ["nope"] })).rejects.toThrow('Unknown relation "nope"');
  await expect(readGraph(train, { minEntityFacts: 9 })).rejects.toThrow("The filters dropped them all");
});

test("arrays, objects and lists of sources read as one graph", async () => {
  const graph = await readGraph([[TWO[0]], [{ head: "b, c", relation: "s", tail: "d" }], bytesOf("a,r,b")]);
  expect(triplesOf(graph)).toEqual(TWO);
});

test("an abort stops a read with its reason", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  const source = chunked(gzipSync("a,r,b\n".repeat(100)), [12]);
  await expect(readGraph(source, options)).rejects.toMatchObject({ name: "AbortError" });
});

test("queries, pairs and lists", async () => {
  expect(await readQueries(bytesOf("head,relation,tail\na,r,\n?,r,b\na,,b"))).toEqual([
    { head: "a", relation: "r", line: 2 },
    { relation: "r", tail: "b", line: 3 },
    { head: "a", tail: "b", line: 4 },
  ]);
  expect(await readQueries(bytesOf("\tr\tb\n\tr\tc"))).toMatchObject([{ tail: "b" }, { tail: "c" }]);
  await expect(readQueries(bytesOf("a,r,?\na,r,b"))).rejects.toThrow(":2: a query gives two");
  expect(await readLabelList(bytesOf("Washington, D.C.\r\n\r\nb\nb"))).toEqual(["Washington, D.C.", "b"]);
  const pairs = [];
  await readPairs(files, bytesOf('Types\nentity;class\na;"x;y"'), (...pair) => pairs.push(pair));
  expect(pairs).toEqual([["a", "x;y", 3]]);
});

describe("any graph, in any format, cut into any chunks, reads back the same", () => {
  const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const iri = (label) => `http://x/${encodeURIComponent(label)}`;
  const lines = (line) => (triples) => triples.map(line).join("\n");
  const column = (triples, name, at) => ({ name, data: triples.map((triple) => triple[at]), type: "STRING" });
  const plain = ["a", "7", "é", "東", "😀", " ", ",", ";", '"', "'", "#", "\\", "="];
  const FORMATS = {
    tsv: { write: lines((triple) => triple.join("\t")), header: "head\trelation\ttail\n", units: plain },
    csv: { write: lines((triple) => triple.map(quote).join(",")) },
    jsonl: { write: lines((triple) => JSON.stringify(triple)) },
    json: { write: (triples) => JSON.stringify(triples) },
    ntriples: { write: lines((triple) => `<${triple.map(iri).join("> <")}> .`), label: iri },
    turtle: { write: lines((triple) => `<${triple.map(iri).join(">\n<")}> .`), header: "PREFIX x: <x:>\n", label: iri },
    parquet: {
      write: (triples) =>
        new Uint8Array(
          parquetWriteBuffer({
            rowGroupSize: 3,
            columnData: ["head", "relation", "tail"].map((name, at) => column(triples, name, at)),
          }),
        ),
    },
  };

  test.each(Object.entries(FORMATS))(
    "%s",
    async (name, { write, header = "", label = String, units = [...plain, "\t", "\n"] }) => {
      const cell = fc.string({ unit: fc.constantFrom(...units), maxLength: 5 }).map((text) => text.trim() || "a");
      const graphs = fc.uniqueArray(fc.tuple(cell, cell, cell), {
        minLength: 1,
        selector: (triple) => JSON.stringify(triple),
      });
      const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
      const property = fc.asyncProperty(graphs, sizes, fc.boolean(), async (triples, cuts, gzip) => {
        const content = name === "parquet" ? write(triples) : header + write(triples);
        const graph = await readGraph(chunked(gzip && name !== "parquet" ? gzipSync(content) : content, cuts));
        expect(triplesOf(graph)).toEqual(triples.map((triple) => triple.map((cell) => label(cell))));
      });
      await fc.assert(property, { seed: 1, numRuns: 60 });
    },
  );
});

test("a header that names no roles stays a fact, and is reported", async () => {
  const rows = Array.from({ length: 30 }, (_, at) => `p${at},knows,p${at + 1}\n`).join("");
  const headerOf = async (text, options) => (await readGraph(fileOf("f.csv", text), options)).report.likelyHeader;
  expect(await headerOf(`who,did,what\n${rows}`)).toEqual(["who", "did", "what"]);
  expect(await headerOf(`who,did,what\n${rows}`, { columns: ["who", "did", "what"] })).toBeUndefined();
  expect(await headerOf(`who,did,what\n${rows}`, { separate: true })).toEqual(["who", "did", "what"]);
  for (const first of ["", "p1,likes,tea\n", "from,knows,to\n"]) expect(await headerOf(first + rows)).toBeUndefined();
});

test("initials are a fact where they stand alone, or their relation recurs", async () => {
  expect(await read("f", "s,p,o")).toEqual([[..."spo"]]);
  expect(await read("f", "h,r,t\na,r,b")).toEqual([[..."hrt"], [..."arb"]]);
});

test("names that fit no source are reported where sources are kept apart", async () => {
  const sources = [fileOf("one.csv", "a,r,b"), fileOf("two.csv", "c,r,d")];
  const isUnused = async (text) =>
    (await readGraph(sources, { separate: true, names: fileOf("n.csv", text) })).report.namesUnused;
  expect([await isUnused("x,Ex"), await isUnused("c,Sea")]).toEqual([true, undefined]);
});

test("rows know their file and line", async () => {
  const sources = [
    fileOf("a.csv", "head,relation,tail\n\na,r,b\n"),
    fileOf("b.ttl", "@prefix x: <x:> .\nx:a x:r\n x:b .\n"),
  ];
  const rows = await readRows(sources);
  expect([0, 1].map((row) => placeOfRow(rows, row))).toEqual(["a.csv:3", "b.ttl:3"]);
});
