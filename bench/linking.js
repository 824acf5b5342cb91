// Entity linking, and the proposal's comparison: node bench/linking.js DATA PART... [OPTION...]
// DATA holds text/ and graphs/. --parts (7) and --dim (300) are the size of `steps`, which accumulates twenty times.
// --cache FOLDER keeps the vectors for the next run: empty it when accumulation changes. --threads is 1 by default.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as kbvec from "../dist/index.js";
import { beside, CLI, measure, temporary } from "./commands.js";
import { LinkedCorpus } from "./linked-corpus.js";
import { choose } from "./parts.js";
import { compareSteps, compareWithSkipGram } from "./proposal.js";
import { markdown } from "./table.js";

const TEXT = { type: "string" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { threads: TEXT, parts: TEXT, dim: TEXT, cache: { ...TEXT, default: temporary("cache") } },
});
const [data, ...wanted] = positionals;
const [threads = 1, parts, dim] = [flags.threads, flags.parts, flags.dim].map((flag) => flag && Number(flag));
const place = { data, folder: flags.cache, threads };
const corpus = new LinkedCorpus(place);

const NIF_SETS = ["oke2015-task1-eval", "oke2016-task1-train", "kore50-nif", "dbpedia-spotlight-nif"];
const FIGURES = "coverage withVector candidates baseline score errorsRemoved precision recall f1 recallAt10".split(" ");
const LARGE_BYTES = 1e8;

async function testTexts() {
  return Array.fromAsync(kbvec.readCorpus(corpus.test), ({ text }) => text);
}

const PARTS = {
  /** Writes the linker's built-in weights, from a part that these vectors have not seen. Build again afterwards. */
  async fit() {
    const vectors = await new LinkedCorpus({ ...place, parts: 6 }).vectors();
    const weights = await kbvec.fitLinker(vectors, corpus.validation);
    writeFileSync(beside("../src/linking/weights.json"), JSON.stringify(weights));
  },

  async linking() {
    const vectors = await corpus.vectors();
    const rows = [["set", "mentions", ...FIGURES]];
    for (const set of [corpus.test, ...NIF_SETS.map((name) => corpus.inText(`linking/${name}.ttl`))]) {
      const result = await kbvec.assess(vectors, "linking", set);
      rows.push([set.split("/").at(-1), result.questions, ...FIGURES.map((name) => result[name].toFixed(3))]);
    }
    console.log(markdown(rows));
  },

  /** One pass over the test articles, by a linker that has seen no text. */
  async speed() {
    const [texts, file] = [await testTexts(), await corpus.vectorsFile()];
    const words = texts.reduce((sum, text) => sum + Array.from(kbvec.tokenize(text)).length, 0);
    const start = performance.now();
    const linker = await kbvec.createLinker(file, { threads: 1 });
    const loaded = performance.now();
    for (const text of texts) await linker.link(text);
    const rate = Math.round((1000 * words) / (performance.now() - loaded));
    console.log(`${words} words at ${rate} a second, after ${Math.round(loaded - start)} ms to load`);
  },

  /** The command on one line of the test articles, with an emoji and a combining mark between them. */
  async large() {
    const once = Buffer.from((await testTexts()).join(" 😀 e\u0301 ").replaceAll("\n", " "));
    const command = [process.execPath, CLI, "link", await corpus.vectorsFile(), "-", "--json"];
    for (const bytes of [LARGE_BYTES / 10, LARGE_BYTES]) {
      const input = Buffer.alloc(bytes, once).toString();
      const { printed, wallSeconds, megabytes } = measure(command, { input });
      const links = JSON.parse(printed);
      const misplaced = links.filter(({ start, end, text }) => input.slice(start, end) !== text).length;
      console.log(
        `${bytes / 1e6} MB: ${links.length} links, ${misplaced} misplaced, ${wallSeconds} s, ${megabytes} MB`,
      );
    }
  },

  async classes() {
    const graphs = (path) => join(data, "graphs", path);
    const vectors = await kbvec.accumulate([], { graph: graphs("dbpedia77k"), threads });
    const drawn = [vectors, graphs("dbpedia77k/types.tsv.gz"), { classes: graphs("dbpedia-ontology/classes.tsv.gz") }];
    const given = [await corpus.vectors(), corpus.inText("outliers/8-8-8"), {}];
    const names = ["score", "coverage", "position", "vote", "majority"];
    const rows = [["set", "task", ...names]];
    for (const [name, [own, set, options]] of Object.entries({ dbpedia77k: drawn, "8-8-8": given })) {
      for (const task of ["classes", "triads", "outliers"]) {
        const result = await kbvec.assess(own, task, set, options);
        rows.push([name, task, ...names.map((figure) => result[figure]?.toFixed(3) ?? "")]);
      }
    }
    console.log(markdown(rows));
  },

  steps: () => compareSteps(new LinkedCorpus({ ...place, parts, dim })),
  "skip-gram": () => compareWithSkipGram(corpus),

  async comparison() {
    await PARTS.steps();
    await PARTS["skip-gram"]();
  },
};

// `fit` changes the source, so it runs only where it is named.
const chosen = choose(PARTS, wanted, wanted.length > 0, "node bench/linking.js DATA");
mkdirSync(flags.cache, { recursive: true });
for (const run of chosen) await run();
