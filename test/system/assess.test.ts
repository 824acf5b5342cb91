import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { assess, createVectors, loadVectors } from "../../dist/index.js";
import { kbvec, python } from "./processes.js";

const DATA = "../shared/data/text";
const GOOGLE = `${DATA}/analogies/questions-words.txt`;

// Case is kept, so that the rule for words which differ only in case is tested too.
const TRAIN_AND_SCORE = `
import gzip, json, re, sys
from gensim.models import Word2Vec
data, folder = sys.argv[1:]
articles = gzip.open(f"{data}/enwiki-linked/part-00.jsonl.gz", "rt", encoding="utf-8")
sentences = [re.findall(r"\\w+", text) for line in articles for text in json.loads(line)["text"].split("\\n")]
vectors = Word2Vec(sentences, vector_size=32, epochs=2, alpha=0.05, min_count=15, workers=1).wv
vectors.save_word2vec_format(f"{folder}/vectors.bin.gz", binary=True)
vectors.save_word2vec_format(f"{folder}/vectors.txt")
vectors.save_word2vec_format(f"{folder}/glove.txt", write_header=False)

def analogies(commonest):
    _, sections = vectors.evaluate_word_analogies(f"{data}/analogies/questions-words.txt", restrict_vocab=commonest)
    return [[each["section"], len(each["correct"]), len(each["correct"] + each["incorrect"])] for each in sections[:-1]]

def pairs(name):
    _, spearman, unknown = vectors.evaluate_word_pairs(f"{data}/relatedness/{name}")
    return {"score": spearman.statistic, "coverage": 1 - unknown / 100}

print(json.dumps({
    "analogies": {commonest: analogies(commonest) for commonest in [5000, 300000]},
    "pairs": {name: pairs(name) for name in ["wordsim353.tsv", "simlex999.txt"]},
    "neighbors": vectors.most_similar("music"),
    "analogy": vectors.most_similar(positive=["king", "woman"], negative=["man"]),
    "odd": vectors.doesnt_match(["red", "blue", "army", "green"]),
}))
`;

let folder, gensim, vectors;
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "kbvec-assess-"));
  gensim = python(TRAIN_AND_SCORE, DATA, folder);
  vectors = await loadVectors(join(folder, "vectors.bin.gz"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("gensim's three forms of file hold the same vectors", async () => {
  for (const name of ["vectors.txt", "glove.txt"]) {
    const other = await loadVectors(join(folder, name));
    expect([...other.labels]).toEqual([...vectors.labels]);
    expect(Buffer.from(other.rows.slice().buffer).equals(Buffer.from(vectors.rows.buffer))).toBe(true);
  }
});

test("queries give gensim's answers", async () => {
  const like = (answers) => answers.map(([label, score]) => ({ label, score: expect.closeTo(score, 5), kind: "word" }));
  expect(await vectors.neighbors("music")).toEqual(like(gensim.neighbors));
  expect(await vectors.analogy("man", "king", "woman")).toEqual(like(gensim.analogy));
  expect((await vectors.oddOneOut(["red", "blue", "army", "green"])).label).toBe(gensim.odd);
});

test.each([5000, 300_000])("Google's analogies among %i words give gensim's counts", async (commonest) => {
  const { sections, score } = await assess(vectors, "analogy", GOOGLE, { commonest });
  expect(score).toBeGreaterThan(0.01);
  expect(sections.map(({ name, score, covered }) => [name, Math.round(score * covered), covered])).toEqual(
    gensim.analogies[commonest],
  );
});

test.each(["wordsim353.tsv", "simlex999.txt"])("%s gives gensim's correlation", (name) => {
  const words = ["assess", join(folder, "vectors.txt"), "similarity", `${DATA}/relatedness/${name}`, "--json"];
  const { score, coverage } = gensim.pairs[name];
  expect(JSON.parse(kbvec(...words))).toMatchObject({
    score: expect.closeTo(score, 4),
    coverage: expect.closeTo(coverage, 9),
  });
});

test.each([
  ["analogy", "analogies/bats-3.0", 98_000, 40],
  ["analogy", "analogies/semeval-2012-task2", 3218, 79],
  ["analogy", "analogies/dbpedia-entities", 8363, 4],
  ["similarity", "relatedness/WikiSRS_similarity.csv", 688, 1],
  ["outliers", "outliers/8-8-8", 64, 8],
  ["triads", "outliers/8-8-8", 3584, 8],
])("%s reads all of %s", async (task, set, questions, sections) => {
  const result = await assess(vectors, task, `${DATA}/${set}`);
  expect([result.questions, result.sections.length]).toEqual([questions, sections]);
});

test("KORE's titles find the entities that its IRIs name", async () => {
  const titles = readFileSync(`${DATA}/relatedness/kore-titles.txt`, "utf8")
    .trim()
    .split(/\s*\n\s*/);
  const labels = new Set(titles.map((title) => `:${title.replaceAll(" ", "_")}`));
  const entities = await createVectors(Array.from(labels, (label, id) => [label, [Math.sin(id), Math.cos(id)]]));
  const [byTitle, byIri] = await Promise.all(
    ["titles", "dbpedia"].map((form) => assess(entities, "similarity", `${DATA}/relatedness/kore-${form}.txt`)),
  );
  expect([byTitle.questions, byTitle.coverage, byTitle.sections.length]).toEqual([420, 1, 21]);
  expect(byIri.coverage).toBeGreaterThan(0.9);
});
