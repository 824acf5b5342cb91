// Time to a peer's quality. A race has the peer's points and a ladder of kbvec's, each point a time with its scores.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assess, loadVectors } from "../dist/index.js";
import { beside, kbvec, peer, requirePeer, temporary } from "./commands.js";

const THREADS = 2;
const SETTINGS = JSON.parse(readFileSync(beside("peers/settings.json"), "utf8"));
const SECONDS = [1, 2, 3, 5, 8, 14, 25, 45];
/** Accumulation has no budget of time. The second rung is the default. */
const ACCUMULATIONS = [
  ["--dim", 200, "--passes", 3],
  ["--dim", 300, "--passes", 5],
  ["--dim", 600, "--passes", 4],
];

export const WORD_SETS = {
  Google: ["analogy", "analogies/questions-words.txt", { commonest: 30_000 }],
  "WordSim-353": ["similarity", "relatedness/wordsim353.tsv"],
  "SimLex-999": ["similarity", "relatedness/simlex999.txt"],
};

const rankScores = ({ mrr, hits10 }) => ({ MRR: mrr, "Hits@10": hits10 });

function graphRace({ title, module, script, marks, limits, target, graph, model, name }) {
  const folderIn = (data) => join(data, "graphs", graph);
  const trainPeer = (data, results) =>
    results.kept(name, () => {
      requirePeer(module);
      return peer(script, folderIn(data), THREADS, marks, results.path(name), JSON.stringify(SETTINGS[name]));
    });

  async function peerPoints(data, results) {
    const { megabytes } = await trainPeer(data, results);
    const ranked = await results.kept(`${name}-ranks`, () =>
      peer("rank.py", folderIn(data), results.path(name), "valid", "test"),
    );
    return ranked.marks.map((mark) => ({ ...mark, megabytes, scores: rankScores(mark.test) }));
  }

  const rung = (seconds) => (data, results) =>
    results.kept(`kbvec-${model}-${graph}-${seconds}`, () => {
      const path = temporary("model.safetensors");
      const run = kbvec("train", folderIn(data), "-o", path, "--model", model, "--time", seconds, "--threads", THREADS);
      const test = kbvec("evaluate", path, folderIn(data));
      return { ...run, seconds: run.wallSeconds, queries: test.queries, scores: rankScores(test) };
    });

  /** The peer's best weights within each limit, by validation facts. */
  const goalsAmong = (points) =>
    limits.map((limit) => {
      const [best] = points.filter(({ mark }) => mark <= limit).sort((a, b) => b.valid.mrr - a.valid.mrr);
      return { ...best, queries: best.test.queries, title: `${title}, ${limit / 60} min` };
    });

  return { name, title, target, trainPeer, peerPoints, goalsAmong, ladder: SECONDS.map(rung) };
}

async function wordScores(data, path) {
  const vectors = await loadVectors(path);
  const scores = {};
  for (const [name, [task, set, options]] of Object.entries(WORD_SETS)) {
    scores[name] = (await assess(vectors, task, join(data, "text", set), options)).score;
  }
  return scores;
}

function textRace(title, model, target) {
  const name = `gensim-${model}`;
  const corpusIn = (data) => join(data, "text/enwiki-linked");
  const trainPeer = (data, results) =>
    results.kept(name, () => {
      requirePeer("gensim");
      return peer("gensim_word2vec.py", corpusIn(data), model, THREADS, results.path(`${name}.bin`));
    });

  async function peerPoints(data, results) {
    const run = await trainPeer(data, results);
    return [
      { ...run, scores: await results.kept(`${name}-scores`, () => wordScores(data, results.path(`${name}.bin`))) },
    ];
  }

  const rung = (flags) => (data, results) =>
    results.kept(`kbvec-accumulate${flags.join("")}`, async () => {
      const path = temporary("vectors.safetensors");
      const parts = Array.from({ length: 8 }, (_, at) => join(corpusIn(data), `part-0${at}.jsonl.gz`));
      const run = kbvec("accumulate", ...parts, "-o", path, "--threads", THREADS, ...flags);
      return { ...run, seconds: run.wallSeconds, scores: await wordScores(data, path) };
    });

  const goalsAmong = ([point]) =>
    Object.entries(point.scores).map(([set, score]) => ({
      ...point,
      scores: { [set]: score },
      title: `${title}, ${set}`,
    }));

  return { name, title, target, trainPeer, peerPoints, goalsAmong, ladder: ACCUMULATIONS.map(rung) };
}

const PYKEEN = { module: "pykeen", script: "pykeen_train.py", marks: [30, 100, 300, 600], limits: [600], target: 20 };
const BIGGRAPH = {
  module: "torchbiggraph",
  script: "biggraph_train.py",
  marks: [15, 30, 60, 120, 180],
  limits: [60, 180],
  target: 10,
};

export const RACES = [
  ...Object.entries({ se: "SE", transe: "TransE", rotate: "RotatE", complex: "ComplEx" }).map(([model, title]) =>
    graphRace({ ...PYKEEN, name: `pykeen-${model}`, title: `PyKEEN ${title}, FB15k-237`, graph: "fb15k-237", model }),
  ),
  ...Object.entries({ "fb15k-237": "FB15k-237", wn18rr: "WN18RR" }).map(([graph, title]) =>
    graphRace({ ...BIGGRAPH, name: `biggraph-${graph}`, title: `PyTorch-BigGraph, ${title}`, graph, model: "complex" }),
  ),
  textRace("gensim CBOW", "cbow", 2),
  textRace("gensim skip-gram", "skip-gram", 5),
];

const reaches = (point, goal) => Object.entries(goal.scores).every(([name, score]) => point.scores[name] >= score);

/** Climbs the ladder until every goal is reached. Each goal gets the first rung that reached it, if any did. */
export async function run({ title, target, peerPoints, goalsAmong, ladder }, data, results) {
  const theirs = await peerPoints(data, results);
  const goals = goalsAmong(theirs);
  const ours = [];
  for (const rung of ladder) {
    const point = await rung(data, results);
    if (point.queries !== goals[0].queries) throw new Error("kbvec and the peer ranked different queries.");
    ours.push(point);
    for (const goal of goals) goal.reached ??= reaches(point, goal) ? point : undefined;
    if (goals.every(({ reached }) => reached)) break;
  }
  return { title, target, theirs, ours, goals };
}
