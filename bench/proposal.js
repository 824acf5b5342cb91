// The proposal's whole comparison: plain accumulation, each addition in turn, each refinement, and skip-gram.
import { readFileSync, writeFileSync } from "node:fs";
import * as kbvec from "../dist/index.js";
import { markdown } from "./table.js";

const ENTITY_SETS = {
  "entity analogies": ["analogy", "analogies/dbpedia-entities"],
  KORE: ["similarity", "relatedness/kore-titles.txt"],
  "WikiSRS relatedness": ["similarity", "relatedness/WikiSRS_relatedness.csv"],
  "WikiSRS similarity": ["similarity", "relatedness/WikiSRS_similarity.csv"],
};
const DEPTHS = [1, 10, 100];
const TRIALS = 8;
const MIN_COUNT = 5;

async function tune(corpus) {
  const file = await corpus.cached("tuning.json", async (out) => {
    const options = { dim: corpus.dim, threads: corpus.threads, trials: TRIALS };
    writeFileSync(out, JSON.stringify(await kbvec.tuneCorpus(corpus.training, options)));
  });
  return JSON.parse(readFileSync(file, "utf8"));
}

/** A map that validates no better gives the input back, which has its row already. */
async function* refinements(corpus, name, settings, notes) {
  const input = await corpus.vectors(settings);
  for (const map of ["linear", "mlp", "cnn"]) {
    const { vectors, report } = await kbvec.refine(input, { with: map, threads: corpus.threads });
    notes.push(`Refining ${name}: ${JSON.stringify(report)}`);
    if (report.steps > 0) yield [`${name}, refined by ${map}`, vectors];
  }
}

/** Yields each step's name and vectors. `notes` gets what tuning and refining report. */
async function* steps(corpus, notes) {
  const step = async (name, settings) => [name, await corpus.vectors(settings)];
  yield step("plain, all sources (the proposal)", { method: "plain" });
  yield* refinements(corpus, "plain", { method: "plain" }, notes);
  const weights = { sides: 0, article: 0, links: 0, anchors: 0, names: 0 };
  for (const method of ["plain", "weighted", "reflective"]) yield step(`${method}, windows alone`, { method, weights });
  for (const source of ["sides", "article", "links", "anchors"]) {
    delete weights[source];
    yield step(`+ ${source}`, { weights });
  }
  yield step("+ names (the default)");
  yield step("default, with relatedness", { relatedness: true });

  const { trials, positions, settings } = await tune(corpus);
  notes.push(
    `Learnt positions: ${JSON.stringify(positions)}`,
    `Tuned source weights: ${JSON.stringify(settings.weights)}`,
    `Each trial's MRR: ${trials.map(({ mrr }) => mrr.toFixed(4)).join(", ")}`,
  );
  yield step("default, with learnt positions", { positionWeights: positions.weights });
  yield step("tuned", settings);

  yield* refinements(corpus, "default", {}, notes);
}

/** Only these labels' numbers are judged, so that all answer the same questions, with no dictionary or counts to help. */
async function judge(corpus, labels, { labels: own, rows, dim }) {
  const entries = labels.flatMap((label) => {
    const row = own.find(label);
    return row < 0 ? [] : [[label, rows.subarray(row * dim, (row + 1) * dim)]];
  });
  const vectors = await kbvec.createVectors(entries, { threads: corpus.threads });
  const linking = await kbvec.assess(vectors, "linking", corpus.test);
  const results = DEPTHS.map((depth) => ({ score: linking[`recallAt${depth}`], coverage: linking.coverage }));
  for (const [task, path] of Object.values(ENTITY_SETS)) {
    results.push(await kbvec.assess(vectors, task, corpus.inText(path)));
  }
  return results;
}

/** Prints a row for each name and vectors. */
async function printTable(corpus, labels, entries) {
  const rows = [];
  for await (const [name, vectors] of entries) {
    const results = await judge(corpus, labels, vectors);
    if (rows.length === 0) rows.push(["coverage", ...results.map(({ coverage }) => `${Math.round(100 * coverage)}%`)]);
    rows.push([name, ...results.map(({ score }) => score.toFixed(3))]);
    console.error(rows.at(-1).join("  "));
  }
  const title = `${corpus.training.length} parts, d = ${corpus.dim}, ${labels.length} labels`;
  console.log(
    markdown([[title, ...DEPTHS.map((depth) => `recall at ${depth}`), ...Object.keys(ENTITY_SETS)], ...rows]),
  );
}

export async function compareSteps(corpus) {
  // An entity that is an article and hardly ever a link has no vector from windows alone.
  const { labels, counts } = await corpus.vectors();
  const common = Array.from(labels).filter((_, row) => counts[row] >= MIN_COUNT);
  const notes = [];
  await printTable(corpus, common, steps(corpus, notes));
  console.log(notes.join("\n"));
}

export async function compareWithSkipGram(corpus) {
  const both = { "gensim skip-gram": await corpus.skipGram(), kbvec: await corpus.vectors() };
  const shared = Array.from(both.kbvec.labels).filter((label) => both["gensim skip-gram"].labels.find(label) >= 0);
  await printTable(corpus, shared, Object.entries(both));
}
