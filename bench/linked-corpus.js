// The linked Wikipedia articles in eight parts, and the vectors that the benchmarks make of all but the last.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as kbvec from "../dist/index.js";
import { peer, requirePeer, temporary } from "./commands.js";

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

export class LinkedCorpus {
  /** Fewer `parts` and a smaller `dim` make a run quicker. */
  constructor({ data = "", folder, threads, parts = 7, dim = 300 }) {
    Object.assign(this, { data, folder, threads, dim });
    const all = Array.from({ length: 8 }, (_, at) => this.inText(`enwiki-linked/part-0${at}.jsonl.gz`));
    this.training = all.slice(0, Math.min(parts, 7));
    [this.validation, this.test] = all.slice(6);
  }

  inText(path) {
    return join(this.data, "text", path);
  }

  /** The path of a file in the cache, which `make` writes if it is not there. */
  async cached(name, make) {
    const file = join(this.folder, `${this.training.length}-${this.dim}-${name}`);
    if (!existsSync(file)) await make(file);
    return file;
  }

  vectorsFile(settings = {}) {
    const name = createHash("sha256").update(JSON.stringify(settings)).digest("hex").slice(0, 12);
    return this.cached(`${name}.safetensors`, async (file) => {
      const vectors = await kbvec.accumulate(this.training, { ...settings, dim: this.dim, threads: this.threads });
      await vectors.save(file);
    });
  }

  async vectors(settings) {
    return kbvec.loadVectors(await this.vectorsFile(settings), { threads: this.threads });
  }

  /** gensim's vectors of the same tokens. */
  async skipGram() {
    const file = await this.cached("skip-gram.bin", async (out) => {
      requirePeer("gensim");
      const tokens = temporary("tokens.txt");
      writeFileSync(tokens, "");
      for await (const page of kbvec.readCorpus(this.training)) appendFileSync(tokens, annotate(page));
      peer("gensim_word2vec.py", tokens, "skip-gram", this.threads, out);
    });
    return kbvec.loadVectors(file);
  }
}
