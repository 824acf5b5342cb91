import { Random } from "../../src/core/random.js";
import { readCorpus } from "../../src/indexing/corpus.js";
import { Job } from "../../src/indexing/job.js";
import { resolveSettings, SOURCES } from "../../src/indexing/settings.js";
import { countSources } from "../../src/indexing/sources.js";
import { RowReader } from "../../src/indexing/sparse.js";
import { platform } from "../../src/node/platform.js";

/** Weights that turn off every other source. */
export const only = (weights) => ({ ...Object.fromEntries(SOURCES.map((name) => [name, 0])), ...weights });

/** Articles on four topics. Word `t2w7` and entity `T2E3` belong to topic 2, and the `c` words to all. */
export function topicalCorpus({ documents = 40, lines = 10, words = 12, seed = 1 } = {}) {
  const random = new Random(seed);
  return Array.from({ length: documents }, (_, at) => {
    const topic = at % 4;
    const links = [];
    let text = "";
    for (let token = 1; token <= 10 * lines; token++) {
      const word = random.below(3) ? `t${topic}w${random.below(words)}` : `c${random.below(5)}`;
      if (random.below(10) === 0) links.push([text.length, text.length + word.length, `T${topic}E${random.below(10)}`]);
      text += word + (token % 10 ? " " : "\n");
    }
    return { title: `T${topic}E${at >> 2}`, text, links };
  });
}

/** A matrix as `{ "row column": value }`, in which a side is `the_` or `_the`. */
export function entriesOf(job, labels, matrix) {
  const entries = {};
  for (const rows = new RowReader(job, matrix); rows.next();) {
    for (let at = rows.start; at < rows.end; at += 2) {
      const key = [rows.row, rows.words[at]].map((id) => labels.at(id).replace(" ", "")).join(" ");
      if (key in entries) throw new Error(`${key} is there twice`);
      entries[key] = rows.floats[at + 1];
    }
  }
  return entries;
}

/** Runs the first two stages. `budget` overrides shares of the memory, to reach with small input what a large one does. */
export async function count(material, options = {}, budget = {}, scratch = undefined) {
  const job = new Job(platform, resolveSettings({ minCount: 1, ...options }), { threads: 1 }, scratch);
  Object.assign(job.budget, budget);
  const corpus = await readCorpus(job, { pages: [], ...material });
  const counts = await countSources(job, corpus, Math.log);
  const entries = Object.entries(counts).map(([name, matrix]) => [
    name,
    entriesOf(job, corpus.vocabulary.labels, matrix),
  ]);
  return { job, corpus, counts, ...Object.fromEntries(entries) };
}

export const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
export const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
