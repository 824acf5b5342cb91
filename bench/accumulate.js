// Times accumulation, beside gensim: node bench/accumulate.js DATA [PART...]
// DATA holds text/. With no part named, kbvec, cbow and skip-gram run. Peak memory comes from GNU time.
import { readFileSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { accumulate, assess, loadVectors, readCorpus } from "../dist/index.js";
import { kbvec as command, peer, temporary } from "./commands.js";
import { generateGraph } from "./generate.js";

const THREADS = 2;
const LARGE = { entities: 1_100_000, dim: 1024, diskBytes: 15e9 };
const [data, ...wanted] = process.argv.slice(2);
const inText = (path) => join(data, "text", path);
const parts = (count) => Array.from({ length: count }, (_, at) => inText(`enwiki-linked/part-0${at}.jsonl.gz`));

const WORD_SETS = {
  Google: ["analogy", "analogies/questions-words.txt", { commonest: 30_000 }],
  "WordSim-353": ["similarity", "relatedness/wordsim353.tsv"],
  "SimLex-999": ["similarity", "relatedness/simlex999.txt"],
};
const ENTITY_SETS = {
  "entity analogies": ["analogy", "analogies/dbpedia-entities"],
  KORE: ["similarity", "relatedness/kore-titles.txt"],
  "WikiSRS relatedness": ["similarity", "relatedness/WikiSRS_relatedness.csv"],
  "WikiSRS similarity": ["similarity", "relatedness/WikiSRS_similarity.csv"],
};

async function scores(vectors, sets) {
  const found = [];
  for (const [name, [task, path, options]] of Object.entries(sets)) {
    const { score, coverage } = await assess(vectors, task, inText(path), options);
    found.push(`${name} ${score.toFixed(3)} (${Math.round(100 * coverage)}%)`);
  }
  return found.join(", ");
}

const costOf = ({ wallSeconds, cpuSeconds, megabytes }) =>
  `${wallSeconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${megabytes} MB`;

function kbvec(corpus, out) {
  const run = command("accumulate", ...corpus, "-o", out, "--threads", THREADS);
  return { ...run, cost: costOf(run) };
}

async function gensim(model) {
  const out = temporary(`${model}.bin`);
  const run = peer("gensim_word2vec.py", inText("enwiki-linked"), model, THREADS, out);
  const quality = await scores(await loadVectors(out), WORD_SETS);
  console.log(`gensim ${model}: ${costOf(run)} (${run.seconds.toFixed(1)} s training); ${quality}`);
}

/** A corpus once, and ten times over. Repeating it lifts every word past the minimum count, so that grows too. */
function tenfold(corpus, ...flags) {
  for (const times of [1, 10]) {
    const words = [...Array(times).fill(corpus).flat(), "--min-count", 5 * times, ...flags];
    const { cost, tokens, labels, spilledBytes } = kbvec(words, temporary("scaling.safetensors"));
    console.log(`${tokens} tokens, ${labels} labels: ${cost}, ${Math.round(spilledBytes / 2 ** 20)} MiB spilled`);
  }
}

/** In CPU time, which a busy machine disturbs least. */
async function bestSeconds(work) {
  let best = Infinity;
  for (let run = 0; run < 3; run++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (user + system) / 1e6);
  }
  return best;
}

const PARTS = {
  async kbvec() {
    const out = temporary("kbvec.safetensors");
    const { cost } = kbvec(parts(8), out);
    const vectors = await loadVectors(out);
    console.log(`kbvec: ${cost}; ${await scores(vectors, WORD_SETS)}\n  ${await scores(vectors, ENTITY_SETS)}`);
  },
  cbow: () => gensim("cbow"),
  "skip-gram": () => gensim("skip-gram"),

  scaling: () => tenfold(parts(1), "--memory", 1024),
  tenfold: () => tenfold(parts(8)),

  /** An eighth of the corpus in memory, and in partitions on disk. */
  partitions() {
    const files = [1, 3].map((partitions) => {
      const out = temporary(`${partitions}.safetensors`);
      console.log(`${partitions} partitions: ${kbvec([...parts(1), "--partitions", partitions], out).cost}`);
      return readFileSync(out);
    });
    if (!files[0].equals(files[1])) throw new Error("The two files differ.");
  },

  /** Vectors that pass 4 GiB, under the default budget. Long vectors and the one pass of `weighted` get there soonest. */
  async large() {
    const { bavail, bsize } = statfsSync(temporary(""));
    if (bavail * bsize < LARGE.diskBytes) throw new Error(`This needs ${LARGE.diskBytes / 1e9} GB free in TMPDIR.`);
    const { entities, dim } = LARGE;
    const graph = generateGraph(temporary("large.tsv"), { entities, facts: 2 * entities });
    const [out, exported] = ["large.safetensors", "large.npy"].map(temporary);
    const run = (name, ...words) => {
      const result = command(name, ...words, "--threads", 1);
      console.log(`${name}: ${costOf(result)}`);
      return result;
    };
    const { labels, partitions } = run("accumulate", "--graph", graph, "--dim", dim, "--method", "weighted", "-o", out);
    const gibibytes = (4 * dim * labels) / 2 ** 30;
    console.log(`${labels} labels in ${partitions} partitions, ${gibibytes.toFixed(2)} GiB of vectors`);
    if (gibibytes <= 4) throw new Error("The vectors do not pass 4 GiB.");
    // Its row lies past the first 4 GiB.
    const last = (await loadVectors(out)).labels.at(labels - 1);
    console.log(`${last}: ${JSON.stringify(run("neighbors", out, last, "--top", 3))}`);
    run("export", out, "--format", "npy", "-o", exported);
    console.log(`${statSync(out).size} bytes stored, and ${statSync(exported).size} exported`);
  },

  /** Reading a dump as plain text only decompresses and decodes it. */
  async dumps() {
    const packed = readFileSync(inText("dumps/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"));
    const texts = async (source, format) => {
      const all = [];
      for await (const { text } of readCorpus(source, { format })) all.push(text);
      return all.join("");
    };
    const xml = Buffer.from(await texts(packed, "text"));
    const decoding = await bestSeconds(() => texts(xml, "text"));
    const rate = (seconds) => `${(xml.length / 1e6 / seconds).toFixed(1)} MB of XML a second`;
    console.log(`decompressing: ${rate((await bestSeconds(() => texts(packed, "text"))) - decoding)}`);
    console.log(`parsing: ${rate(await bestSeconds(() => texts(xml)))}`);
    console.log(`both: ${rate(await bestSeconds(() => texts(packed)))}`);
  },

  /** Each source added in turn, on an eighth of the corpus. */
  async sources() {
    const off = { sides: 0, article: 0, links: 0, anchors: 0, names: 0 };
    const run = async (name, options) => {
      const vectors = await accumulate(parts(1), { threads: 1, dim: 100, ...options });
      console.log(`${name}: ${await scores(vectors, { ...WORD_SETS, ...ENTITY_SETS })}`);
    };
    await run("window", { weights: off });
    for (const source of Object.keys(off)) {
      delete off[source];
      await run(`+ ${source}`, { weights: off });
    }
    await run("+ relatedness", { relatedness: true });
    for (const method of ["weighted", "plain"]) await run(method, { method, dim: 1024 });
  },

  /** The same for a graph alone, by how well the withheld types can be told. */
  async graph() {
    const [graph, types] = ["train", "types"].map((name) => join(data, `graphs/dbpedia77k/${name}.tsv.gz`));
    const steps = {
      values: { weights: { properties: 0, names: 0 } },
      "+ properties": { weights: { names: 0 } },
      "+ names": {},
      "+ relatedness": { relatedness: true },
    };
    for (const [name, options] of Object.entries(steps)) {
      const vectors = await accumulate([], { threads: 1, dim: 50, graph, ...options });
      const { vote, majority } = await assess(vectors, "classes", types, { questions: 2000 });
      console.log(`${name}: vote ${vote.toFixed(3)}, majority ${majority.toFixed(3)}`);
    }
  },
};

if (!data || wanted.some((name) => !(name in PARTS))) {
  throw new Error(`Usage: node bench/accumulate.js DATA [${Object.keys(PARTS).join("] [")}]`);
}
for (const name of wanted.length > 0 ? wanted : ["kbvec", "cbow", "skip-gram"]) {
  try {
    await PARTS[name]();
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
