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

export interface Tables {
  /** The floats in a memory. A band's index vectors are `width / STRIP` strips of `stripBytes`. */
  width: number;
  stripBytes: number;
  /** `BLOCK_ROWS` rows and then a square, for each thread. */
  scratch: number[];
}

/** Where the memories of one band lie. */
export interface Band {
  memories: number;
  labels: number;
}

function eachBlock(thread: Thread, labels: number, visit: (row: number) => void): void {
  for (let row; (row = thread.claim() * BLOCK_ROWS) < labels;) visit(row);
}

/** Makes a thread's scratch rows the index vectors of a block. */
function packBlock({ machine, index }: Thread, { width, stripBytes, scratch }: Tables, strips: number, row: number) {
  machine.kernels.packStrips(scratch[index], BLOCK_ROWS, 4 * width, strips + row * LINE_BYTES, stripBytes);
}

export const clearTask: Task<Tables & Band, void> = {
  name: "indexing.clear",
  run(thread, { width, memories, labels }) {
    eachBlock(thread, labels, (row) =>
      thread.machine.bytes(memories + 4 * width * row, 4 * width * BLOCK_ROWS).fill(0),
    );
  },
};

interface DrawingWork extends Tables {
  keys: number;
  labels: number;
  strips: number;
  dim: number;
  nonzeros: number;
}

export const drawIndexTask: Task<DrawingWork, void> = {
  name: "indexing.drawIndex",
  run(thread, work) {
    const { labels, width, keys, strips, dim, nonzeros } = work;
    const { machine } = thread;
    const rows = work.scratch[thread.index];
    eachBlock(thread, labels, (row) => {
      machine.bytes(rows, 4 * width * BLOCK_ROWS).fill(0);
      for (let at = 0; at < BLOCK_ROWS && row + at < labels; at++) {
        machine.kernels.indexVector(keys + 8 * (row + at), dim, nonzeros, rows + 4 * width * at);
      }
      packBlock(thread, work, strips, row);
    });
  },
};

interface SparseWork extends Tables {
  strips: number;
  pieces: [offset: number, bytes: number, memories: number][];
  weight: number;
}

export const accumulateTask: Task<SparseWork, void> = {
  name: "indexing.accumulate",
  run(thread, { width, strips, stripBytes, pieces, weight }) {
    const { kernels } = thread.machine;
    // A thread takes a whole strip, which it then has in its own cache. Spare threads share the pieces.
    const parts = Math.min(pieces.length, Math.ceil((4 * thread.count * STRIP) / width));
    for (let unit; (unit = thread.claim()) < (parts * width) / STRIP;) {
      const strip = Math.floor(unit / parts);
      const lines = strips + strip * stripBytes;
      for (let piece = unit % parts; piece < pieces.length; piece += parts) {
        const [offset, bytes, memories] = pieces[piece];
        kernels.accumulateStrip(offset, bytes, weight, lines, memories + 4 * STRIP * strip, 4 * width);
      }
    }
  },
};

/** Sums MᵀM of each block of memories into one of the `sums`, which is chosen by the block's number alone. */
export const gramTask: Task<Tables & Band & { sums: number[] }, void> = {
  name: "indexing.gram",
  run(thread, { width, memories, labels, scratch, sums }) {
    const { machine } = thread;
    const { kernels } = machine;
    const rowBytes = 4 * width;
    const transposed = scratch[thread.index];
    const product = transposed + BLOCK_ROWS * rowBytes;
    for (let part; (part = thread.claim()) < sums.length;) {
      machine.bytes(sums[part], width * rowBytes).fill(0);
      for (let row = part * BLOCK_ROWS; row < labels; row += sums.length * BLOCK_ROWS) {
        const rows = memories + row * rowBytes;
        kernels.transpose(rows, BLOCK_ROWS, rowBytes, transposed);
        kernels.multiply(transposed, width, 4 * BLOCK_ROWS, rows, rowBytes, product);
        kernels.addScaled(product, 1, sums[part], width * rowBytes);
      }
    }
  },
};

/** Multiplies the memories by a square matrix. The result replaces them, or goes to `strips` as index vectors. */
export const transformTask: Task<Tables & Band & { matrix: number; strips?: number }, void> = {
  name: "indexing.transform",
  run(thread, work) {
    const { machine } = thread;
    const rowBytes = 4 * work.width;
    const product = work.scratch[thread.index];
    eachBlock(thread, work.labels, (row) => {
      const rows = work.memories + row * rowBytes;
      machine.kernels.multiply(rows, BLOCK_ROWS, rowBytes, work.matrix, rowBytes, product);
      if (work.strips !== undefined) packBlock(thread, work, work.strips, row);
      else machine.bytes(rows, BLOCK_ROWS * rowBytes).set(machine.bytes(product, BLOCK_ROWS * rowBytes));
    });
  },
};

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [countWindowsTask, clearTask, drawIndexTask, accumulateTask, gramTask, transformTask];
