// Entity linking, and the proposal's comparison: node bench/linking.js DATA PART... [--parts N] [--cache FOLDER]
// DATA holds text/ and graphs/. --parts is how many of the corpus's parts the vectors are made from, at most 7: part-07
// is always held out. --cache keeps vectors for the next run. --words names word2vec vectors for the `words` part.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as kbvec from "../dist/index.js";

const TEXT = { type: "string" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { parts: { ...TEXT, default: "7" }, threads: { ...TEXT, default: "1" }, cache: TEXT, words: TEXT },
});
const [data, ...wanted] = positionals;
const [parts, threads] = [Math.min(7, Number(flags.parts)), Number(flags.threads)];
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const inText = (path) => join(data, "text", path);
const part = (number) => inText(`enwiki-linked/part-0${number}.jsonl.gz`);
const corpus = (count = parts) => Array.from({ length: count }, (_, number) => part(number));
const figures = (result, names) => names.map((name) => `${name} ${result[name]?.toFixed(3)}`).join(", ");

async function vectorsOf(name = "default", options = {}, count = parts) {
  const file = join(folder, `${name.replaceAll(/\W+/g, "-")}-${count}.safetensors`);
  if (!existsSync(file)) await (await kbvec.accumulate(corpus(count), { threads, ...options })).save(file);
  return kbvec.loadVectors(file, { threads });
}

const ENTITY_SETS = {
  "entity analogies": ["analogy", "analogies/dbpedia-entities"],
  KORE: ["similarity", "relatedness/kore-titles.txt"],
  "WikiSRS relatedness": ["similarity", "relatedness/WikiSRS_relatedness.csv"],
  "WikiSRS similarity": ["similarity", "relatedness/WikiSRS_similarity.csv"],
};

const entriesOf = ({ labels, rows, dim }) =>
  Array.from(labels, (label, row) => [label, rows.subarray(row * dim, (row + 1) * dim)]);

/** One row of the comparison. Vectors come as bare labels and numbers, so that none has a dictionary or counts to help. */
async function compare(name, entries) {
  const vectors = await kbvec.createVectors(entries, { threads });
  const linking = await kbvec.assess(vectors, "linking", part(7));
  const cells = [
    `context ${figures(linking, ["recallAt1", "recallAt10", "recallAt100", "namedRecallAt10", "coverage"])}`,
  ];
  for (const [set, [task, path]] of Object.entries(ENTITY_SETS)) {
    const { score, coverage } = await kbvec.assess(vectors, task, inText(path));
    cells.push(`${set} ${score.toFixed(3)} (${Math.round(100 * coverage)}%)`);
  }
  console.log(`${name}: ${cells.join("; ")}`);
}

/** Both on the labels that both have, so that they answer the same questions among the same entities. */
async function compareWithPeer(name, peerEntries) {
  const own = entriesOf(await vectorsOf());
  for (const [title, entries, others] of [
    ["kbvec", own, peerEntries],
    [name, peerEntries, own],
  ]) {
    const labels = new Set(others.map(([label]) => label));
    await compare(
      title,
      entries.filter(([label]) => labels.has(label)),
    );
  }
}

/** The tokens that `accumulate` sees: a link yields its entity, and then its words. */
function annotate({ text, links }) {
  const words = (from, to) =>
    text
      .slice(from, to)
      .split("\n")
      .map((line) => Array.from(kbvec.tokenize(line), ({ word }) => word).join(" "))
      .join("\n");
  const pieces = links.map(([start, end, title], at) =>
    [words(links[at - 1]?.[1] ?? 0, start), `:${title.replaceAll(" ", "_")}`, words(start, end)].join(" "),
  );
  return `${[...pieces, words(links.at(-1)?.[1] ?? 0)].join(" ")}\n`;
}

const PARTS = {
  /** Writes the linker's built-in weights, from part-06 and vectors of the parts before it. Build again afterwards. */
  async fit() {
    const weights = await kbvec.fitLinker(await vectorsOf("default", {}, 6), part(6));
    writeFileSync(beside("../src/linking/weights.json"), JSON.stringify(weights));
  },

  async linking() {
    const vectors = await vectorsOf();
    const sets = ["oke2015-task1-eval", "oke2016-task1-train", "kore50-nif", "dbpedia-spotlight-nif"];
    for (const set of [...sets.map((name) => inText(`linking/${name}.ttl`)), part(7)]) {
      const result = await kbvec.assess(vectors, "linking", set);
      const names = Object.keys(result).filter((name) => typeof result[name] === "number");
      console.log(`${set.split("/").at(-1)}: ${figures(result, names)}`);
    }
  },

  /** One pass over the first 250 held-out articles, by a linker that has seen no text. */
  async speed() {
    const texts = [];
    for await (const { text } of kbvec.readCorpus(part(7))) if (texts.push(text) === 250) break;
    const words = texts.reduce((sum, text) => sum + Array.from(kbvec.tokenize(text)).length, 0);
    const start = performance.now();
    const linker = await kbvec.createLinker(await vectorsOf());
    const loaded = performance.now();
    for (const text of texts) await linker.link(text);
    const rate = Math.round((1000 * words) / (performance.now() - loaded));
    console.log(`${words} words at ${rate} a second, after ${Math.round(loaded - start)} ms to load`);
  },

  async classes() {
    const graphs = (path) => join(data, "graphs", path);
    const vectors = await kbvec.accumulate([], { graph: graphs("dbpedia77k"), threads });
    const options = { classes: graphs("dbpedia-ontology/classes.tsv.gz") };
    for (const task of ["classes", "triads", "outliers"]) {
      const result = await kbvec.assess(vectors, task, graphs("dbpedia77k/types.tsv.gz"), options);
      console.log(
        `${task}: ${figures(result, ["score", "coverage", ...(task === "classes" ? ["vote", "majority"] : [])])}`,
      );
    }
  },

  /** Plain accumulation, and each addition in turn. */
  async additions() {
    const weights = { article: 0, links: 0, anchors: 0, names: 0 };
    const row = async (name, options) => compare(name, entriesOf(await vectorsOf(name, options)));
    for (const method of ["plain", "weighted", "reflective"]) await row(`windows, ${method}`, { method, weights });
    for (const source of ["article", "links", "anchors"]) {
      delete weights[source];
      await row(`+ ${source}`, { weights });
    }
    await compare("+ names (the default)", entriesOf(await vectorsOf()));
    await row("+ relatedness", { relatedness: true });
  },

  async tuning() {
    const { trials, positions, settings } = await kbvec.tuneCorpus(corpus(), { threads, trials: 8 });
    console.log(
      JSON.stringify({ positions, weights: settings.weights, mrr: trials.map(({ mrr }) => +mrr.toFixed(4)) }),
    );
    await compare("learnt positions", entriesOf(await vectorsOf("positions", { positionWeights: positions.weights })));
    await compare("tuned", entriesOf(await vectorsOf("tuned", settings)));
  },

  async refinements() {
    const vectors = await vectorsOf();
    for (const map of ["linear", "mlp", "cnn"]) {
      const { vectors: refined, report } = await kbvec.refine(vectors, { with: map });
      const [before, after] = Object.values(report.test).map((fit) => figures(fit, ["spearman", "error"]));
      await compare(`refined, ${map} (${report.steps} steps, from ${before} to ${after})`, entriesOf(refined));
    }
  },

  /** gensim on the same tokens. `KBVEC_PYTHON` names a Python that has it. */
  async "skip-gram"() {
    const [tokens, out] = ["txt", "bin"].map((ending) => join(folder, `skip-gram-${parts}.${ending}`));
    if (!existsSync(out)) {
      writeFileSync(tokens, "");
      for await (const page of kbvec.readCorpus(corpus())) appendFileSync(tokens, annotate(page));
      const words = [beside("peers/gensim_word2vec.py"), tokens, "skip-gram", flags.threads, out];
      execFileSync(process.env.KBVEC_PYTHON ?? "python3", words, { stdio: ["ignore", "ignore", "inherit"] });
    }
    await compareWithPeer("skip-gram", entriesOf(await kbvec.loadVectors(out)));
  },

  /** Vectors of words alone, in which an entity is the mean of its title's words. */
  async words() {
    const peer = await kbvec.loadVectors(flags.words);
    const entries = entriesOf(peer);
    for (const label of (await vectorsOf()).labels) {
      const known =
        label[0] === ":" && Array.from(kbvec.tokenize(label)).some(({ word }) => peer.labels.find(word) >= 0);
      if (known) entries.push([label, await peer.embed(label)]);
    }
    await compareWithPeer("words alone", entries);
  },

  async comparison() {
    for (const name of ["additions", "tuning", "refinements", "skip-gram"]) await PARTS[name]();
  },
};

if (wanted.length === 0 || wanted.some((name) => !(name in PARTS))) {
  throw new Error(`Usage: node bench/linking.js DATA [${Object.keys(PARTS).join("] [")}]`);
}
const folder = flags.cache ?? mkdtempSync(join(tmpdir(), "kbvec-bench-"));
mkdirSync(folder, { recursive: true });
try {
  for (const name of wanted) await PARTS[name]();
} finally {
  if (!flags.cache) rmSync(folder, { recursive: true });
}
