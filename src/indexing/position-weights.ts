// Learns what a neighbour at each distance counts for. With Mₖ a label's memory of its neighbours at distance k, its
// vector is Σ θₖ·Mₖ, and gradient descent fits the cosines of those vectors to link relatedness.
import { mix, Random } from "../core/random.js";
import { Comparator, padded } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { NONE } from "./lexicon.js";
import { PairSampler, relateAll } from "./link-pairs.js";
import { articleLinks, corpusRelatedness } from "./sources.js";
import { idOf, Tag, tagOf } from "./tape.js";

/** Memories have this many floats, and an index vector has one entry of ±1. */
const WIDTH = 1024;
const MEMORY_BYTES = 2 ** 27;
const LEAST_ENTITIES = 20;
/** Of pairs times distances squared, which is what a step of descent costs. */
const MOST_PRODUCTS = 2 ** 19;
const MOST_PAIRS = 4096;
const PAIRS_AN_ENTITY = 4;
const STEPS = 100;
const RATE = 0.1;
const LEAST_WEIGHT = 1e-3;

/** For two labels a and b, the products of their memories at every two distances, and their relatedness. */
export interface Sample {
  ab: Float32Array;
  aa: Float32Array;
  bb: Float32Array;
  target: number;
}

/** θᵀGθ. Adds `factor` times its gradient to `gradient`, if that is given. */
function quadratic(products: Float32Array, weights: ArrayLike<number>, gradient?: Float64Array, factor = 0): number {
  const { length } = weights;
  let sum = 0;
  for (let row = 0; row < length; row++) {
    for (let column = 0; column < length; column++) {
      const product = products[row * length + column];
      sum += weights[row] * product * weights[column];
      if (!gradient) continue;
      gradient[row] += factor * product * weights[column];
      gradient[column] += factor * product * weights[row];
    }
  }
  return sum;
}

/**
 * The correlation of the cosines with relatedness, and its gradient by the weights. Raising it is least squares with a
 * free scale and offset, without which the weights would go to matching the two measures' ranges.
 */
export function correlate(samples: readonly Sample[], weights: ArrayLike<number>) {
  const centred = (values: number[]) => {
    const middle = values.reduce((sum, value) => sum + value, 0) / values.length;
    const length = Math.sqrt(values.reduce((sum, value) => sum + (value - middle) * (value - middle), 0)) || Infinity;
    return { units: values.map((value) => (value - middle) / length), length };
  };
  const forms = samples.map(({ ab, aa, bb }) => {
    const [squareA, squareB] = [aa, bb].map((products) => quadratic(products, weights) || Infinity);
    const scale = 1 / Math.sqrt(squareA * squareB);
    return { squareA, squareB, scale, cosine: scale * quadratic(ab, weights) };
  });
  const cosines = centred(forms.map(({ cosine }) => cosine));
  const targets = centred(samples.map(({ target }) => target)).units;
  const correlation = cosines.units.reduce((sum, unit, at) => sum + unit * targets[at], 0);
  const gradient = new Float64Array(weights.length);
  samples.forEach(({ ab, aa, bb }, at) => {
    const { squareA, squareB, scale, cosine } = forms[at];
    const slope = (targets[at] - correlation * cosines.units[at]) / cosines.length;
    quadratic(ab, weights, gradient, slope * scale);
    quadratic(aa, weights, gradient, (-slope * cosine) / (2 * squareA));
    quadratic(bb, weights, gradient, (-slope * cosine) / (2 * squareB));
  });
  return { correlation, gradient };
}

/** Fills the memories of the labels that have a slot. Contexts are damped by the root of their frequency. */
async function accumulateByDistance(job: Job, corpus: Corpus, slots: Int32Array, memories: Float32Array) {
  const { window, seed } = job.settings;
  const entries = Float32Array.from(corpus.vocabulary.counts, (count) => 1 / Math.sqrt(count || 1));
  const recent = new Int32Array(window);
  let length = 0;
  function add(label: number, distance: number, context: number): void {
    const hash = mix(mix(seed) + context + 1);
    memories[(slots[label] * window + distance) * WIDTH + (hash % WIDTH)] += (hash >> 31 || 1) * entries[context];
  }
  for (const block of corpus.tape.replay()) {
    for (const entry of block.entries) {
      const id = idOf(entry);
      if (tagOf(entry) > Tag.link) length = 0;
      if (tagOf(entry) > Tag.link || id === NONE) continue;
      for (let distance = 0; distance < window && distance < length; distance++) {
        const other = recent[(length - 1 - distance) % window];
        if (slots[id] !== NONE) add(id, distance, other);
        if (slots[other] !== NONE) add(other, distance, id);
      }
      recent[length++ % window] = id;
    }
    await job.step("learning position weights", block.fraction);
  }
}

export interface LearntPositions {
  /** Nearest first. The largest is 1. */
  weights: number[];
  /** The correlation of cosines with relatedness, on entities that the descent did not see. */
  before: number;
  after: number;
}

/** Starts from the job's own weights. Undefined where too few entities have links. */
export async function learnPositionWeights(job: Job, corpus: Corpus): Promise<LearntPositions | undefined> {
  const { window, positionWeights, seed } = job.settings;
  const labels = corpus.vocabulary.labels.size;
  const links = articleLinks(job, corpus);
  const slotBytes = 4 * window * WIDTH;
  // Labels are numbered commonest first, and the commonest have the fullest memories.
  const chosen = (await PairSampler.of(labels, links, () => true)).members.subarray(0, MEMORY_BYTES / slotBytes);
  if (chosen.length < LEAST_ENTITIES) return undefined;
  const slots = new Int32Array(labels).fill(NONE);
  chosen.forEach((id, slot) => (slots[id] = slot));

  const layout = new Layout("Learning position weights", "Use a smaller --window.");
  const memories = layout.bytes(chosen.length * slotBytes);
  const [row, values, gradients, moments] = [1, 1, 1, 2].map((count) => layout.words(count * padded(window)));
  const machine = await Machine.start(layout, job.options);
  const { kernels } = machine;
  await accumulateByDistance(job, corpus, slots, machine.floats(memories, chosen.length * window * WIDTH));

  function productsOf(a: number, b: number): Float32Array {
    const products = new Float32Array(window * window);
    for (let distance = 0; distance < window; distance++) {
      const own = memories + slots[a] * slotBytes + 4 * distance * WIDTH;
      kernels.scorePairs(Comparator.dot, own, 0, memories + slots[b] * slotBytes, window, 4 * WIDTH, row);
      products.set(machine.floats(row, window), distance * window);
    }
    return products;
  }
  const relatedness = await corpusRelatedness(job, corpus, kernels.log);
  async function draw(heldOut: boolean): Promise<Sample[]> {
    const sampler = await PairSampler.of(
      labels,
      links,
      (id) => slots[id] !== NONE && (slots[id] % 4 === 0) === heldOut,
    );
    const ids = sampler.draw(
      Math.min(MOST_PAIRS, PAIRS_AN_ENTITY * chosen.length, Math.ceil(MOST_PRODUCTS / (window * window))),
      new Random(seed),
    );
    return relateAll(ids, relatedness).map((target, pair) => {
      const [a, b] = ids.subarray(2 * pair);
      return { ab: productsOf(a, b), aa: productsOf(a, a), bb: productsOf(b, b), target };
    });
  }
  const [training, heldOut] = [await draw(false), await draw(true)];

  // The descent moves the weights' logarithms, which keeps the weights positive.
  const logarithms = machine.floats(values, window);
  logarithms.set(positionWeights.map((weight) => kernels.log(weight)));
  const current = () => Array.from(logarithms, (value) => kernels.exp(value - Math.max(...logarithms)));
  for (let step = 1; step <= STEPS; step++) {
    await job.step("descending", step / STEPS);
    const weights = current();
    const { gradient } = correlate(training, weights);
    machine.floats(gradients, window).set(weights.map((weight, at) => -weight * gradient[at]));
    kernels.adamStep(values, gradients, moments, 4 * padded(window), RATE * (1 - (step - 1) / STEPS), step);
  }
  const weights = current().map((weight) => Math.max(LEAST_WEIGHT, Number(weight.toPrecision(3))));
  const [before, after] = [positionWeights, weights].map((each) => correlate(heldOut, each).correlation);
  return { weights, before, after };
}
