// The inputs of the benchmarks of scale. `times` multiplies their size.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { temporary } from "./commands.js";
import { generateGraph } from "./generate.js";

const ARTICLES = 40;
/** Questions stay as many, so that answering them grows as the graph does. */
const QUESTIONS = 500;

export function written(name, lines) {
  writeFileSync(temporary(name), lines.map((line) => `${line}\n`).join(""));
  return temporary(name);
}

const linesOf = (bytes) => bytes.toString().trimEnd().split("\n");
const rowsOf = (path) => linesOf(readFileSync(path)).map((line) => line.split("\t"));

/** A generated folder of splits, with questions and additions for it. */
export function graphInputs(times, shape) {
  const size = { entities: 10_000 * times, facts: 50_000 * times, held: QUESTIONS };
  const graph = generateGraph(temporary("graph"), { ...size, ...shape });
  const [facts, valid, test] = ["train", "valid", "test"].map((split) => rowsOf(join(graph, `${split}.tsv`)));
  const file = (name, rows) =>
    written(
      name,
      rows.map((row) => row.join("\t")),
    );
  const withFalse = (rows) =>
    rows.flatMap((row, at) => [
      [...row, 1],
      [...row.with(2, rows.at(at - 1)[2]), -1],
    ]);
  return {
    graph,
    fact: facts[0],
    facts: join(graph, "train.tsv"),
    queries: file(
      "queries.tsv",
      test.map((row) => row.with(2, "?")),
    ),
    labelled: file("labelled.tsv", withFalse(test)),
    labelledValid: file("labelled-valid.tsv", withFalse(valid)),
    additions: file(
      "additions.tsv",
      facts.slice(0, facts.length / 100).map((row) => row.with(0, `new_${row[0]}`)),
    ),
  };
}

/** Linked Wikipedia articles, a tenth as many others, and the others' plain text. */
export function textInputs(times, data) {
  const articles = linesOf(gunzipSync(readFileSync(join(data, "text/enwiki-linked/part-00.jsonl.gz"))));
  // Articles differ much in length, so the size is cut in characters.
  const usual = articles.reduce((sum, { length }) => sum + length, 0) / articles.length;
  const take = (count) => {
    const taken = [];
    for (let left = count * usual; left > 0; left -= taken.at(-1).length) taken.push(articles.shift());
    return taken;
  };
  const [corpus, more] = [take(ARTICLES * times), take((ARTICLES * times) / 10)];
  return {
    corpus: written("corpus.jsonl", corpus),
    more: written("more.jsonl", more),
    text: written(
      "text.txt",
      more.map((line) => JSON.parse(line).text),
    ),
  };
}
