import { Random } from "../core/random.js";
import { padded } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { CEILING, type Evidence, type NetworkWeights, scoreOfSums, softmax, squash, WIDTH } from "./network.js";

const BATCH = 256;
const EPOCHS = 20;
const LEAST_STEPS = 300;
const RATE = 0.015;
/** The share of the units' weights that a step at rate 1 takes away. */
const DECAY = 0.15;

interface Choice {
  /** A padded row for each option. */
  rows: Float32Array;
  /** With one row, there is a second option whose score is 0. */
  chosen: number;
}

/** Fits a network so that a softmax over options predicts the chosen ones, by Adam on standardised evidence. */
export class NetworkFitter {
  #names: string[] = [];
  readonly #choices: Choice[] = [];

  get size(): number {
    return this.#choices.length;
  }

  /** A lone option is weighed against nothing, which is chosen by 1. */
  add(options: readonly Evidence[], chosen: number): void {
    if (this.size === 0) this.#names = options[0].flatMap((part) => Object.keys(part));
    const length = padded(this.#names.length);
    const rows = new Float32Array(options.length * length);
    options.forEach((option, at) => rows.set(option.flatMap(Object.values), at * length));
    this.#choices.push({ rows, chosen });
  }

  /** That many networks, each from a seed of its own. Call it once, since it standardises the evidence in place. */
  async fit(count = 1): Promise<NetworkWeights[]> {
    const scaling = this.#standardize(padded(this.#names.length));
    return Promise.all(Array.from({ length: count }, (_, seed) => this.#fitOne(scaling, seed)));
  }

  async #fitOne({ means, scales }: Record<"means" | "scales", Float64Array>, seed: number): Promise<NetworkWeights> {
    const names = this.#names;
    const length = padded(names.length);
    const most = padded(BATCH * this.#choices.reduce((count, { rows }) => Math.max(count, rows.length / length), 0));
    const layout = new Layout("Fitting the linker", "");
    // The inputs' weights, and then one more row for the units'.
    const size = (length + 1) * WIDTH;
    const [weights, gradients, moments] = [1, 1, 2].map((count) => layout.words(count * size));
    const [inputs, transposed, sums] = [length, length, WIDTH].map((count) => layout.words(count * most));
    const machine = await Machine.start(layout);
    const { kernels } = machine;
    const random = new Random(seed);
    const values = machine.floats(weights, size);
    for (let at = 0; at < names.length * WIDTH; at++) values[at] = at % WIDTH && (random.fraction() - 0.5) / 3;
    const [units, unitGradients] = [weights, gradients].map((at) => machine.floats(at + 4 * length * WIDTH, WIDTH));

    const order = [...this.#choices];
    const steps = Math.max(LEAST_STEPS, Math.ceil((EPOCHS * order.length) / BATCH));
    for (let step = 0, next = 0; step < steps; step++, next += BATCH) {
      if (next >= order.length) next = 0;
      if (next === 0) random.shuffle(order);
      const batch = order.slice(next, next + BATCH);
      const floats = machine.floats(inputs, length * most);
      let filled = 0;
      for (const { rows } of batch) floats.set(rows, (filled += rows.length) - rows.length);
      const count = padded(filled / length);
      floats.fill(0, filled, count * length);
      kernels.multiply(inputs, count, 4 * length, weights, 4 * WIDTH, sums);
      let at = sums;
      for (const { rows, chosen } of batch) {
        pullBack(machine.floats(at, (WIDTH * rows.length) / length), chosen, units, unitGradients);
        at += (4 * WIDTH * rows.length) / length;
      }
      kernels.transpose(inputs, count, 4 * length, transposed);
      kernels.multiply(transposed, length, 4 * count, sums, 4 * WIDTH, gradients);
      const rate = RATE * (1 - step / steps);
      kernels.adamStep(weights, gradients, moments, 4 * size, rate, step + 1);
      for (let index = 0; index < size; index++) if (index % WIDTH > 0) values[index] *= 1 - rate * DECAY;
    }

    const rows = names.map((_, at) => Array.from(values.subarray(at * WIDTH, (at + 1) * WIDTH), (x) => x * scales[at]));
    const bias = rows[names.indexOf("bias")];
    rows.forEach((row, at) => row.forEach((weight, unit) => (bias[unit] -= weight * means[at])));
    const rounded = (numbers: Iterable<number>) => Array.from(numbers, (value) => Number(value.toFixed(3)));
    return {
      inputs: Object.fromEntries(names.map((name, at) => [name, rounded(rows[at])])),
      units: rounded(units.subarray(1)),
    };
  }

  /** Gives each input a mean of 0 and a variance of 1. One that never varies counts for nothing, unless it is the bias. */
  #standardize(length: number) {
    const [sums, squares] = [0, 1].map(() => new Float64Array(length));
    let count = 0;
    for (const { rows } of this.#choices) {
      count += rows.length / length;
      for (let at = 0; at < rows.length; at++) {
        sums[at % length] += rows[at];
        squares[at % length] += rows[at] * rows[at];
      }
    }
    const means = sums.map((sum) => sum / count);
    const variances = squares.map((square, at) => square / count - means[at] * means[at]);
    const scales = variances.map((variance) => (variance > 1e-6 ? 1 / Math.sqrt(variance) : 0));
    const bias = this.#names.indexOf("bias");
    [means[bias], scales[bias]] = [0, 1];
    for (const { rows } of this.#choices) {
      for (let at = 0; at < rows.length; at++) rows[at] = (rows[at] - means[at % length]) * scales[at % length];
    }
    return { means, scales };
  }
}

/** Replaces the options' sums by the gradients of the cross-entropy, and adds to the units'. */
export function pullBack(sums: Float32Array, chosen: number, units: Float32Array, unitGradients: Float32Array): void {
  const scores: number[] = [];
  for (let first = 0; first < sums.length; first += WIDTH) scores.push(scoreOfSums(sums, first, units));
  const chances = softmax(scores.length === 1 ? [scores[0], 0] : scores);
  for (let option = 0, first = 0; first < sums.length; option++, first += WIDTH) {
    const error = (sums[first] = chances[option] - +(option === chosen));
    for (let at = 1; at < WIDTH; at++) {
      const sum = sums[first + at];
      unitGradients[at] += error * squash(sum);
      sums[first + at] = error * units[at] * +(Math.abs(2 * sum - CEILING) < CEILING);
    }
  }
}
