// Fits the cosines of entities to their link relatedness. The proposal fits distances, which would push related ones apart.
import { InputError } from "../../core/errors.js";
import { mean } from "../../core/numbers.js";
import type { Platform } from "../../core/platform.js";
import { Random } from "../../core/random.js";
import { spearman } from "../../evaluate/spearman.js";
import { Vectors } from "../../vectors/vectors.js";
import { Job } from "../job.js";
import { PairSampler, relateAll } from "../link-pairs.js";
import { linkRelatedness } from "../relatedness.js";
import { resolveSettings } from "../settings.js";
import { linksOf } from "./links.js";
import { BATCH_ROWS, Network } from "./network.js";
import { checkRefinement, type MapName, type RefineOptions } from "./options.js";

const STEPS = 400;
const RATE = 1e-3;
const CHECKS = 8;
const LEAST_INTERVAL = 10;
/** This many checks in a row that find nothing better end the fitting. */
const PATIENCE = 2;
const JUDGED_PAIRS = 4096;
const LEAST_ENTITIES = 5;
/** Of every ten entities, eight are learnt from, one chooses when to stop, and one gives the reported figures. */
const PARTS = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2];

/** How well cosines match relatedness, on pairs of entities that no step has seen. */
export interface Fit {
  spearman: number;
  /** The mean squared difference. */
  error: number;
}

/** It is stored in the vectors' metadata, as `refinement`. */
export interface RefineReport {
  with: MapName;
  /** The steps behind the map that was kept. 0 where none validated better than the input, which is then returned. */
  steps: number;
  /** On the entities that chose the map. `last` is where the fitting ended, whether or not that map was kept. */
  validation: { before: Fit; after: Fit; last: Fit };
  /** On other entities again. */
  test: { before: Fit; after: Fit };
}

function judge(network: Network, ids: Uint32Array, targets: number[]): Fit {
  const cosines: number[] = [];
  for (let first = 0; first < ids.length; first += BATCH_ROWS) {
    cosines.push(...network.cosines(ids.subarray(first, first + BATCH_ROWS)));
  }
  const errors = cosines.map((cosine, pair) => cosine - targets[pair]);
  return { spearman: spearman(cosines, targets), error: mean(errors.map((error) => error * error)) };
}

async function mapRows(job: Job, network: Network, { size, dim }: Vectors): Promise<Float32Array> {
  const rows = new Float32Array(size * dim);
  for (let first = 0; first < size; first += BATCH_ROWS) {
    await job.step("mapping", first / size);
    const ids = Array.from({ length: Math.min(BATCH_ROWS, size - first) }, (_, at) => first + at);
    network.apply(ids).forEach((row, at) => rows.set(row, (first + at) * dim));
  }
  return rows;
}

/** Every label goes through the map, so that words and entities stay in one space. */
export async function refine(platform: Platform, vectors: Vectors, options: RefineOptions = {}) {
  checkRefinement(options);
  const { with: map = "linear", steps = STEPS, rate = RATE, seed = 0, threads, kernels } = options;
  if (vectors.metric !== "cosine") {
    throw new InputError("refine fits cosines, and these vectors compare by L1. Give vectors that accumulate made.");
  }
  const job = new Job(platform, resolveSettings({}), options);
  await job.step("relating");
  const { labels, links } = await linksOf(vectors, options.graph);
  const random = new Random(seed);
  const { members } = await PairSampler.of(labels, links, (id) => id < vectors.size);
  if (members.length < LEAST_ENTITIES * PARTS.length) {
    throw new InputError(
      `Refining needs links to ${LEAST_ENTITIES * PARTS.length} entities with vectors, and there are links to ${members.length}. Accumulate a corpus of linked articles, or give facts about these entities with --graph.`,
    );
  }
  const partOf = new Int8Array(labels).fill(-1);
  random.shuffle(members).forEach((id, at) => (partOf[id] = PARTS[at % PARTS.length]));
  const [training, ...heldOut] = await Promise.all(
    [0, 1, 2].map((part) => PairSampler.of(labels, links, (id) => partOf[id] === part)),
  );
  const network = await Network.start(vectors, map, new Random(seed, 1), options);
  const relatedness = await linkRelatedness(job, labels, links, network.log);
  const [validate, test] = heldOut.map((sampler) => {
    const ids = sampler.draw(JUDGED_PAIRS, random);
    const targets = relateAll(ids, relatedness);
    return () => judge(network, ids, targets);
  });

  const [before, testBefore] = [validate(), test()];
  let best = { steps: 0, fit: before, parameters: network.parameters.slice() };
  let last = before;
  const interval = Math.max(LEAST_INTERVAL, Math.ceil(steps / CHECKS));
  for (let step = 1; step <= steps && step <= best.steps + PATIENCE * interval; step++) {
    await job.step("fitting", step / steps);
    const ids = training.draw(BATCH_ROWS / 2, random);
    network.learn(ids, relateAll(ids, relatedness));
    network.step(rate * (1 - (step - 1) / steps));
    if (step % interval !== 0 && step !== steps) continue;
    last = validate();
    if (last.spearman > best.fit.spearman && last.error <= before.error) {
      best = { steps: step, fit: last, parameters: network.parameters.slice() };
    }
  }
  network.parameters.set(best.parameters);

  const report: RefineReport = {
    with: map,
    steps: best.steps,
    validation: { before, after: best.fit, last },
    test: { before: testBefore, after: test() },
  };
  if (best.steps === 0) return { vectors, report };
  const rows = await mapRows(job, network, vectors);
  const metadata = { ...vectors.metadata, refinement: report };
  return { vectors: new Vectors(platform, { ...vectors, rows, metadata }, { threads, kernels }), report };
}
