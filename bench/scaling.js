// The whole time and peak memory of every command, at one size and at ten times it: node bench/scaling.js DATA [PART...]
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLI, measure, temporary } from "./commands.js";
import { graphInputs, textInputs } from "./inputs.js";
import { choose } from "./parts.js";
import { markdown } from "./table.js";

const MOST = { time: 12, memory: 10 };
const FORMATS = ["word2vec", "word2vec-binary", "npy", "parquet", "projector", "lean"];
const DUMP = "text/dumps/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2";

const [data, ...wanted] = process.argv.slice(2);
const [model, vectors, out] = ["model.safetensors", "vectors.safetensors", "out"].map(temporary);
const inData = (path) => join(data, path);

/** A case is a command's words and its standard input. Later cases use the files that earlier ones wrote. */
function graphCases({ graph, facts, fact: [head, relation, tail], ...files }) {
  const question = ["predict", model, "--head", head, "--relation", relation];
  return {
    info: ["info", graph],
    audit: ["audit", graph],
    split: ["split", facts, "-o", out],
    "train, 2 epochs": ["train", graph, "-o", model, "--epochs", 2],
    "info of a model": ["info", model],
    "evaluate 500 facts": ["evaluate", model, graph],
    predict: question,
    "predict --explain": [...question, "--explain"],
    "predict --density": [...question, "--density"],
    "predict 500 queries": ["predict", model, "--queries", files.queries],
    "score all facts": ["score", model, facts],
    "classify 1,000 triples": ["classify", model, files.labelled, "--valid", files.labelledValid],
    "discover by 1,000 questions": ["discover", model, "--questions", 1000],
    "discover --doubtful": ["discover", model, "--doubtful"],
    neighbors: ["neighbors", model, head],
    analogy: ["analogy", model, head, tail, "e1"],
    "update by 1%": ["update", model, files.additions, "-o", out],
    ...Object.fromEntries(
      FORMATS.map((format) => [`export ${format}`, ["export", model, "--format", format, "-o", out]]),
    ),
    "explore, as a static site": ["explore", model, "-o", out],
    "tune for 3 s": ["tune", graph, "--time", 3],
  };
}

function textCases({ corpus, more, text }) {
  const assess = (task, set) => ["assess", vectors, task, inData(`text/${set}`)];
  return {
    accumulate: ["accumulate", corpus, "-o", vectors],
    "update by 10%": ["update", vectors, more, "-o", out],
    refine: ["refine", vectors, "-o", out],
    neighbors: ["neighbors", vectors, "city"],
    "link a sentence": ["link", vectors, "He was born in London, and died in the United States."],
    "link a tenth of the corpus's size": Object.assign(["link", vectors, "-"], { input: readFileSync(text) }),
    "assess similarity": assess("similarity", "relatedness/simlex999.txt"),
    "assess analogy": assess("analogy", "analogies/questions-words.txt"),
    "assess linking": assess("linking", "linking/oke2015-task1-eval.ttl"),
    "extract from a tenth": ["extract", more, "-o", `${out}.tsv`],
    "tune for 1 s": ["tune", corpus, "--time", 1],
  };
}

const only = (cases, pattern) => Object.fromEntries(Object.entries(cases).filter(([name]) => pattern.test(name)));

function costOf(words) {
  rmSync(out, { recursive: true, force: true });
  try {
    return measure([process.execPath, CLI, ...words], words);
  } catch (error) {
    console.error(`kbvec ${words.join(" ")} failed: ${error.message}`);
    process.exitCode = 1;
    return { wallSeconds: NaN, megabytes: NaN };
  }
}

function tenfold(title, casesAt) {
  const [small, large] = [1, 10].map((times) =>
    Object.entries(casesAt(times)).map(([name, words]) => [name, costOf(words)]),
  );
  const rows = small.map(([name, one], at) => {
    const [, ten] = large[at];
    const cells = (key, digits, most) => {
      const growth = ten[key] / one[key];
      return [
        one[key].toFixed(digits),
        ten[key].toFixed(digits),
        `${growth.toFixed(1)}${growth > most ? " (over)" : ""}`,
      ];
    };
    return [name, ...cells("wallSeconds", 2, MOST.time), ...cells("megabytes", 0, MOST.memory)];
  });
  console.log(`${markdown([[title, "seconds", "tenfold", "growth", "MB", "tenfold", "growth"], ...rows])}\n`);
}

function once(title, cases) {
  const rows = Object.entries(cases).map(([name, words]) => {
    const { wallSeconds, megabytes } = costOf(words);
    return [name, wallSeconds.toFixed(2), megabytes];
  });
  console.log(`${markdown([[title, "seconds", "MB"], ...rows])}\n`);
}

function publicCases(name, kind) {
  const graph = inData(`graphs/${name}`);
  return [
    [`${name}: audit`, ["audit", graph]],
    [`${name}: train ${kind}, 1 epoch`, ["train", graph, "-o", model, "--model", kind, "--epochs", 1]],
    [`${name}: evaluate`, ["evaluate", model, graph]],
  ];
}

const PARTS = {
  skewed: () => tenfold("50,000 facts, skewed", (times) => graphCases(graphInputs(times, { skew: 1.3 }))),
  relations: () =>
    tenfold("50,000 facts, 2,000 relations", (times) =>
      only(
        graphCases(graphInputs(times, { relations: 2000 })),
        /^(audit|train|evaluate|predict$|score|discover|update)/,
      ),
    ),
  text: () => tenfold("150,000 tokens", (times) => textCases(textInputs(times, data))),
  public() {
    const graphs = { umls: "se", "codex-s": "rotate", dbpedia77k: "transe", fb13: "complex" };
    const [facts, types] = ["train", "types"].map((name) => inData(`graphs/dbpedia77k/${name}.tsv.gz`));
    once("public data", {
      "--version": ["--version"],
      ...Object.fromEntries(Object.entries(graphs).flatMap((pair) => publicCases(...pair))),
      "dbpedia77k: accumulate, d = 50": ["accumulate", "--graph", facts, "--dim", 50, "-o", vectors],
      ...Object.fromEntries(
        ["outliers", "triads", "classes"].map((task) => [
          `dbpedia77k: assess ${task}`,
          ["assess", vectors, task, types],
        ]),
      ),
      "a dump of 1.7 MB: accumulate": ["accumulate", inData(DUMP), "-o", vectors],
      "demo for 1 s": ["demo", "--time", 1],
      "bench of one kernel": ["bench", "--only", "scoreBlock"],
    });
  },
};

for (const part of choose(PARTS, wanted, data, "node bench/scaling.js DATA")) await part();
