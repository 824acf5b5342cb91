// What threads run. No two of them write to one row, and every sum keeps its order, so their number changes nothing.
import { LINE_BYTES, STRIP } from "../kernels/abi/indexing.js";
import type { AnyTask, Task, Thread } from "../kernels/thread.js";

/** Rows that a dense product takes at a time. Tables are padded with rows of zeros to a multiple of this. */
export const BLOCK_ROWS = 64;

interface WindowWork {
  tokens: number;
  positions: number;
  ends: number;
  weights: number;
  window: number;
  /** One for each thread. */
  sums: number[];
  /** Where the piece of each range of rows goes. */
  pieces: number[];
  ranges: [first: number, end: number][];
}

export const countWindowsTask: Task<WindowWork, { slot: number; bytes: number }[]> = {
  name: "indexing.countWindows",
  run(thread, { tokens, positions, ends, weights, window, sums, pieces, ranges }) {
    const { kernels } = thread.machine;
    const own = sums[thread.index];
    const done = [];
    for (let slot; (slot = thread.claim()) < ranges.length;) {
      const [first, end] = ranges[slot];
      const bytes = kernels.countWindows(tokens, positions, ends, first, end, weights, window, own, pieces[slot]);
      done.push({ slot, bytes });
    }
    return done;
  },
};

/** Where the index vectors and the memories lie. */
export interface Tables {
  labels: number;
  width: number;
  /** `width / STRIP` strips of `stripBytes`. */
  strips: number;
  stripBytes: number;
  memories: number;
  /** `BLOCK_ROWS` rows and then a square, for each thread. */
  scratch: number[];
}

/** The blocks from `first` up to `end`. */
export interface Blocks {
  first: number;
  end: number;
}

function eachBlock(thread: Thread, { first, end }: Blocks, visit: (row: number) => void): void {
  for (let block; (block = first + thread.claim()) < end;) visit(block * BLOCK_ROWS);
}

/** Makes a thread's scratch rows the index vectors of a block, and empties the block's memories. */
function startBlock({ machine, index }: Thread, { width, strips, stripBytes, memories, scratch }: Tables, row: number) {
  machine.kernels.packStrips(scratch[index], BLOCK_ROWS, 4 * width, strips + row * LINE_BYTES, stripBytes);
  machine.floats(memories + 4 * width * row, BLOCK_ROWS * width).fill(0);
}

export const drawIndexTask: Task<Tables & Blocks & { keys: number; dim: number; nonzeros: number }, void> = {
  name: "indexing.drawIndex",
  run(thread, work) {
    const { labels, width, keys, dim, nonzeros } = work;
    const { machine } = thread;
    const rows = work.scratch[thread.index];
    eachBlock(thread, work, (row) => {
      machine.floats(rows, BLOCK_ROWS * width).fill(0);
      for (let at = 0; at < BLOCK_ROWS && row + at < labels; at++) {
        machine.kernels.indexVector(keys + 8 * (row + at), dim, nonzeros, rows + 4 * width * at);
      }
      startBlock(thread, work, row);
    });
  },
};

interface SparseWork extends Tables {
  pieces: [offset: number, bytes: number][];
  weight: number;
}

export const accumulateTask: Task<SparseWork, void> = {
  name: "indexing.accumulate",
  run(thread, { width, strips, stripBytes, memories, pieces, weight }) {
    const { kernels } = thread.machine;
    // A thread takes a whole strip, which it then has in its own cache. Spare threads share the pieces.
    const parts = Math.min(pieces.length, Math.ceil((4 * thread.count * STRIP) / width));
    for (let unit; (unit = thread.claim()) < (parts * width) / STRIP;) {
      const strip = Math.floor(unit / parts);
      const [lines, out] = [strips + strip * stripBytes, memories + 4 * STRIP * strip];
      for (let piece = unit % parts; piece < pieces.length; piece += parts) {
        kernels.accumulateStrip(...pieces[piece], weight, lines, out, 4 * width);
      }
    }
  },
};

/** Adds MᵀM of each block of memories to one of the `sums`, which is chosen by the block's number alone. */
export const gramTask: Task<Tables & Blocks & { sums: number[] }, void> = {
  name: "indexing.gram",
  run(thread, { width, memories, scratch, first, end, sums }) {
    const { kernels } = thread.machine;
    const rowBytes = 4 * width;
    const transposed = scratch[thread.index];
    const product = transposed + BLOCK_ROWS * rowBytes;
    for (let part; (part = thread.claim()) < sums.length;) {
      for (let block = first + part; block < end; block += sums.length) {
        const rows = memories + block * BLOCK_ROWS * rowBytes;
        kernels.transpose(rows, BLOCK_ROWS, rowBytes, transposed);
        kernels.multiply(transposed, width, 4 * BLOCK_ROWS, rows, rowBytes, product);
        kernels.addScaled(product, 1, sums[part], width * rowBytes);
      }
    }
  },
};

/** Multiplies the memories by a square matrix. The result replaces them, or becomes the index vectors. */
export const transformTask: Task<Tables & Blocks & { matrix: number; toIndex: boolean }, void> = {
  name: "indexing.transform",
  run(thread, work) {
    const { machine } = thread;
    const rowBytes = 4 * work.width;
    const product = work.scratch[thread.index];
    eachBlock(thread, work, (row) => {
      const rows = work.memories + row * rowBytes;
      machine.kernels.multiply(rows, BLOCK_ROWS, rowBytes, work.matrix, rowBytes, product);
      if (work.toIndex) startBlock(thread, work, row);
      else machine.bytes(rows, BLOCK_ROWS * rowBytes).set(machine.bytes(product, BLOCK_ROWS * rowBytes));
    });
  },
};

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [countWindowsTask, drawIndexTask, accumulateTask, gramTask, transformTask];
