// Products of tall tables of vectors, a block of rows at a time.
import type { RunOptions } from "../core/options.js";
import { padded } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { putRows, rowPadding, takeRows } from "../kernels/rows.js";

const BLOCK_ROWS = 256;

function plan(layout: Layout, width: number) {
  const [left, right, transposed] = [0, 1, 2].map(() => layout.words(BLOCK_ROWS * width));
  const [product, sum] = [0, 1].map(() => layout.words(width * width));
  return { left, right, transposed, product, sum, lengths: layout.words(2 * width) };
}

/** Tables are unpadded rows of `dim` floats, and matrices are `dim` such rows. */
export class Products {
  private constructor(
    readonly machine: Machine,
    readonly regions: ReturnType<typeof plan>,
    readonly dim: number,
  ) {}

  static async start(dim: number, options: RunOptions): Promise<Products> {
    const layout = new Layout("Multiplying", "Use vectors of fewer dimensions.");
    const regions = plan(layout, padded(dim));
    return new Products(await Machine.start(layout, options), regions, dim);
  }

  /** AᵀB. It also stays in `regions.sum`. */
  cross(a: Float32Array, b: Float32Array): Float32Array {
    const { kernels } = this.machine;
    const { left, right, transposed, product, sum } = this.regions;
    const width = padded(this.dim);
    this.machine.floats(sum, width * width).fill(0);
    for (let at = 0; at < a.length; at += BLOCK_ROWS * this.dim) {
      this.#put(left, a, at);
      this.#put(right, b, at);
      kernels.transpose(left, BLOCK_ROWS, 4 * width, transposed);
      kernels.multiply(transposed, width, 4 * BLOCK_ROWS, right, 4 * width, product);
      kernels.addScaled(product, 1, sum, 4 * width * width);
    }
    return this.take(sum);
  }

  /** The rows times the matrix. */
  times(rows: Float32Array, matrix: Float32Array): Float32Array {
    const { left, right, product } = this.regions;
    const rowBytes = 4 * padded(this.dim);
    const result = new Float32Array(rows.length);
    putRows(this.machine, product, matrix, rowPadding(this.dim));
    this.#eachBlock(rows, result, right, () =>
      this.machine.kernels.multiply(left, BLOCK_ROWS, rowBytes, product, rowBytes, right),
    );
    return result;
  }

  /** Scales each row to length 1, in place. */
  normalize(rows: Float32Array): Float32Array {
    const { left } = this.regions;
    this.#eachBlock(rows, rows, left, () => this.machine.kernels.normalizeRows(left, BLOCK_ROWS, 4 * padded(this.dim)));
    return rows;
  }

  /** The matrix in a region. */
  take(region: number): Float32Array {
    const matrix = new Float32Array(this.dim * this.dim);
    takeRows(this.machine, region, matrix, rowPadding(this.dim));
    return matrix;
  }

  /** Puts each block in `regions.left`, runs `work`, and copies the block at `out` to the result. */
  #eachBlock(rows: Float32Array, result: Float32Array, out: number, work: () => void): void {
    for (let at = 0; at < rows.length; at += BLOCK_ROWS * this.dim) {
      this.#put(this.regions.left, rows, at);
      work();
      takeRows(this.machine, out, result.subarray(at, at + BLOCK_ROWS * this.dim), rowPadding(this.dim));
    }
  }

  #put(region: number, rows: Float32Array, from: number): void {
    this.machine.floats(region, BLOCK_ROWS * padded(this.dim)).fill(0);
    putRows(this.machine, region, rows.subarray(from, from + BLOCK_ROWS * this.dim), rowPadding(this.dim));
  }
}
