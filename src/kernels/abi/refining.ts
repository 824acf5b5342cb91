/** Kernels that fit vectors to link relatedness. Arguments are as for `BlockKernels`. */
export interface RefiningKernels {
  /** row = max(0, row + bias) */
  rectify(rows: number, count: number, rowBytes: number, bias: number): void;
  /** Zeroes `gradients` where `rows`, which `rectify` made, are zero. Adds the rest to `biasGradient`. */
  pullBackRectify(rows: number, count: number, rowBytes: number, gradients: number, biasGradient: number): void;
  /**
   * Slides each of `channels` filters along each row, centred and with zeros past both ends. A filter has at most 17
   * `taps`. A row of `out` holds its channels in turn. `scratch` has `rowBytes + 64`.
   */
  convolve(...call: Convolution<[filters: number], [out: number]>): void;
  /** Adds to `filterGradients`, from the gradients of `convolve`'s `out`. */
  pullBackConvolve(...call: Convolution<[filterGradients: number], [gradients: number]>): void;
  /** Returns Σ (cos(a, b) − target)² over pairs of consecutive rows, and writes its gradient. A row of zeros adds nothing. */
  cosineLoss(rows: number, pairs: number, rowBytes: number, targets: number, gradients: number): number;
  /** One step of Adam, counted from 1, which clears `gradients`. `moments` has twice `bytes`, and starts as zeros. */
  adamStep(values: number, gradients: number, moments: number, bytes: number, rate: number, step: number): void;
}

type Convolution<Filters extends [number], Outputs extends [number]> = [
  rows: number,
  count: number,
  rowBytes: number,
  ...Filters,
  channels: number,
  taps: number,
  ...Outputs,
  scratch: number,
];
