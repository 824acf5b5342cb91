// How vectors that grew by update or merge compare with those of one run over everything.
//   node bench/update-vectors.js TEXT-FOLDER METHOD OLD-CORPUS NEW-CORPUS [DIM]
import { accumulate, assess, createVectors, mergeVectors, updateVectors } from "../dist/index.js";
import { cpuTimed } from "./graphs.js";

const [folder, method, first, second, dim = 300] = process.argv.slice(2);
const ONE = { threads: 1 };
const settings = { ...ONE, method, dim: Number(dim) };
const SAMPLE = 300;
const SETS = {
  "WordSim-353": ["similarity", "relatedness/wordsim353.tsv"],
  "SimLex-999": ["similarity", "relatedness/simlex999.txt"],
  Google: ["analogy", "analogies/questions-words.txt"],
};

const [old, oldSeconds] = await cpuTimed(() => accumulate(first, settings));
const [whole, wholeSeconds] = await cpuTimed(() => accumulate([first, second], settings));

/** The share of the one run's ten nearest neighbours that these vectors give too, over labels that they have. */
async function agreement(vectors, labels) {
  const held = labels.filter((label) => vectors.labels.find(label) >= 0);
  const sample = held.filter((_, at) => at % Math.ceil(held.length / SAMPLE) === 0);
  if (sample.length === 0) return "none";
  const [ours, theirs] = [await vectors.neighborsOfEach(sample, ONE), await whole.neighborsOfEach(sample, ONE)];
  const shared = ours.flatMap((near, at) =>
    near.filter(({ label }) => theirs[at].some((each) => each.label === label)),
  );
  return (shared.length / (10 * sample.length)).toFixed(3);
}

const WAYS = {
  old: () => [old, oldSeconds],
  whole: () => [whole, wholeSeconds],
  update: () => cpuTimed(() => updateVectors(old, second, ONE)),
  merge: () => cpuTimed(async () => mergeVectors([old, await accumulate(second, settings)], ONE)),
};
const [known, fresh] = [true, false].map((isOld) =>
  [...whole.labels].filter((label) => old.labels.find(label) >= 0 === isOld),
);
for (const [way, make] of Object.entries(WAYS)) {
  const [vectors, seconds] = await make();
  // More labels would cover more of a set, and harder questions, so every way answers with the old labels alone.
  const alike = await createVectors(
    await Promise.all(known.map(async (label) => [label, await vectors.vector(label)])),
  );
  const scores = [];
  for (const [name, [task, file]] of Object.entries(SETS)) {
    scores.push(`${name} ${(await assess(alike, task, `${folder}/${file}`, ONE)).score.toFixed(3)}`);
  }
  const figures = `old labels ${await agreement(vectors, known)}, new labels ${await agreement(vectors, fresh)}`;
  console.log(
    `${way}: ${vectors.size} labels, ${scores.join(", ")}, neighbours of ${figures}, ${seconds.toFixed(1)} s`,
  );
}
