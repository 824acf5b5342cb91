// y = x + φ(x)·W, where φ is the identity, a rectified dense layer, or a rectified convolution. W starts at zero, so
// every map starts as the identity, and what relatedness does not speak of is kept.
import type { RunOptions } from "../../core/options.js";
import type { Random } from "../../core/random.js";
import { Comparator, padded } from "../../kernels/abi/blocks.js";
import { Layout } from "../../kernels/layout.js";
import { Machine } from "../../kernels/machine.js";
import { Stage } from "../../vectors/stage.js";
import type { Table } from "../../vectors/table.js";
import type { MapName } from "./options.js";

/** How many rows the network takes at a time: half as many pairs. */
export const BATCH_ROWS = 256;
const CHANNELS = 4;
const TAPS = 5;

function plan(table: Table, map: MapName) {
  const layout = new Layout("Refining", "Use shorter vectors.");
  const stage = new Stage(table, layout);
  const { rowBytes } = stage;
  const width = rowBytes / 4;
  const features = map === "cnn" ? CHANNELS * width : width;
  // The parameters lie end to end: W, the bias, and the first layer. Their gradients are laid out alike.
  const bias = features * rowBytes;
  const layer = bias + (map === "linear" ? 0 : 4 * features);
  const bytes = layer + { linear: 0, mlp: width * rowBytes, cnn: 4 * padded(CHANNELS * TAPS) }[map];
  const [parameters, gradients] = [0, 1].map(() => layout.bytes(bytes));
  const [inputs, outputs, outputGradients] = [0, 1, 2].map(() => layout.bytes(BATCH_ROWS * rowBytes));
  const [hidden, hiddenGradients] = [0, 1].map(() => layout.words(BATCH_ROWS * features));
  return {
    layout,
    stage,
    rowBytes,
    features,
    bias,
    layer,
    bytes,
    parameters,
    gradients,
    moments: layout.bytes(2 * bytes),
    inputs,
    hidden: map === "linear" ? inputs : hidden,
    outputs,
    outputGradients,
    hiddenGradients,
    targets: layout.words(BATCH_ROWS),
    scratch: layout.words(Math.max(BATCH_ROWS, width) * features),
  };
}

export class Network {
  #steps = 0;

  private constructor(
    private readonly map: MapName,
    private readonly dim: number,
    private readonly at: ReturnType<typeof plan>,
    private readonly machine: Machine,
  ) {}

  static async start(table: Table, map: MapName, random: Random, options: RunOptions): Promise<Network> {
    const at = plan(table, map);
    const network = new Network(map, table.dim, at, await Machine.start(at.layout, options));
    // Each feature starts about as large as a coordinate.
    const reach = Math.sqrt(3 / (map === "cnn" ? TAPS : table.dim));
    const layer = network.parameters.subarray(at.layer / 4);
    layer.forEach((_, index) => (layer[index] = reach * (2 * random.fraction() - 1)));
    return network;
  }

  get log(): (x: number) => number {
    return this.machine.kernels.log;
  }

  get parameters(): Float32Array {
    return this.machine.floats(this.at.parameters, this.at.bytes / 4);
  }

  get gradients(): Float32Array {
    return this.machine.floats(this.at.gradients, this.at.bytes / 4);
  }

  /** What the map makes of up to `BATCH_ROWS` of the table's rows, at unit length. The next call overwrites it. */
  apply(ids: ArrayLike<number>): Float32Array[] {
    const { machine, at } = this;
    this.#forward(ids);
    machine.kernels.normalizeRows(at.outputs, ids.length, at.rowBytes);
    return Array.from(ids, (_, row) => machine.floats(at.outputs + row * at.rowBytes, this.dim));
  }

  /** The cosines of pairs of mapped rows, whose ids follow each other. */
  cosines(ids: ArrayLike<number>): Float32Array {
    const { machine, at } = this;
    const { outputs, rowBytes, targets } = at;
    this.apply(ids);
    // Each row meets the next, and every other product is a pair's.
    machine.kernels.scorePairs(
      Comparator.dot,
      outputs,
      rowBytes,
      outputs + rowBytes,
      ids.length - 1,
      rowBytes,
      targets,
    );
    return machine.floats(targets, ids.length).filter((_, row) => row % 2 === 0);
  }

  /** The summed loss of `BATCH_ROWS / 2` pairs, whose ids follow each other. It leaves the `gradients` for `step`. */
  learn(ids: ArrayLike<number>, targets: ArrayLike<number>): number {
    const { machine, at, map } = this;
    const { kernels } = machine;
    const { rowBytes, features, gradients, hiddenGradients, scratch } = at;
    this.#forward(ids);
    machine.floats(at.targets, targets.length).set(targets);
    const loss = kernels.cosineLoss(at.outputs, BATCH_ROWS / 2, rowBytes, at.targets, at.outputGradients);
    this.#correlate(at.hidden, features, at.outputGradients, gradients);
    if (map === "linear") return loss;

    kernels.transpose(at.parameters, features, rowBytes, scratch);
    kernels.multiply(at.outputGradients, BATCH_ROWS, rowBytes, scratch, 4 * features, hiddenGradients);
    kernels.pullBackRectify(at.hidden, BATCH_ROWS, 4 * features, hiddenGradients, gradients + at.bias);
    const layer = gradients + at.layer;
    if (map === "mlp") this.#correlate(at.inputs, features, hiddenGradients, layer);
    else kernels.pullBackConvolve(at.inputs, BATCH_ROWS, rowBytes, layer, CHANNELS, TAPS, hiddenGradients, scratch);
    return loss;
  }

  step(rate: number): void {
    const { parameters, gradients, moments, bytes } = this.at;
    this.machine.kernels.adamStep(parameters, gradients, moments, bytes, rate, ++this.#steps);
  }

  #forward(ids: ArrayLike<number>): void {
    const { machine, at, map } = this;
    const { kernels } = machine;
    const { rowBytes, features, parameters, inputs, hidden } = at;
    const count = ids.length;
    const layer = parameters + at.layer;
    at.stage.rows(machine, ids, inputs);
    if (map === "mlp") kernels.multiply(inputs, count, rowBytes, layer, rowBytes, hidden);
    if (map === "cnn") kernels.convolve(inputs, count, rowBytes, layer, CHANNELS, TAPS, hidden, at.scratch);
    if (map !== "linear") kernels.rectify(hidden, count, 4 * features, parameters + at.bias);
    kernels.multiply(hidden, count, 4 * features, parameters, rowBytes, at.outputs);
    kernels.addScaled(inputs, 1, at.outputs, count * rowBytes);
  }

  /** out = Aᵀ·B, the gradient of a dense layer. A's rows have `floats`, and B's are as long as the table's. */
  #correlate(a: number, floats: number, b: number, out: number): void {
    const { kernels } = this.machine;
    kernels.transpose(a, BATCH_ROWS, 4 * floats, this.at.scratch);
    kernels.multiply(this.at.scratch, floats, 4 * BATCH_ROWS, b, this.at.rowBytes, out);
  }
}
