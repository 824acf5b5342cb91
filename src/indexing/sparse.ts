// Sparse matrices of counts, in pieces that wait in the spool. `IndexingKernels` describes a piece.
import { withRoom } from "../core/arrays.js";
import type { Job } from "./job.js";
import type { Block } from "./spool.js";

/** Rows come in rising order, each whole within one piece. */
export type Matrix = Block[];

/** How many matrices are merged at once, each with one piece in memory. */
const FAN_IN = 64;

/** A cursor over the rows of a matrix. */
export class RowReader {
  /** Infinity past the last row. */
  row = -1;
  /** The row's columns are at `start`, `start + 2`… up to `end` in `words`, and each one's count follows in `floats`. */
  start = 0;
  end = 0;
  words = new Uint32Array(0);
  floats = new Float32Array(0);
  piecesRead = 0;
  #length = 0;

  /** With `usesUp`, each piece is freed as soon as it has been read. */
  constructor(
    private readonly job: Job,
    private readonly matrix: Matrix,
    private readonly usesUp = false,
  ) {}

  next(): boolean {
    if (this.end === this.#length) {
      const piece = this.matrix[this.piecesRead];
      if (!piece) {
        this.row = Infinity;
        return false;
      }
      this.piecesRead++;
      this.#length = piece.byteLength / 4;
      this.words = withRoom(this.words, this.#length);
      this.floats = new Float32Array(this.words.buffer);
      this.job.spool.readInto(piece, new Uint8Array(this.words.buffer));
      if (this.usesUp) this.job.spool.free(piece);
      this.end = 0;
    }
    this.row = this.words[this.end];
    this.start = this.end + 2;
    this.end = this.start + 2 * this.words[this.end + 1];
    return true;
  }
}

/** Sums counts by column, one row at a time. */
export class RowSums {
  readonly #sums: Float64Array;
  readonly #columns: Uint32Array;
  length = 0;

  constructor(labels: number) {
    this.#sums = new Float64Array(labels);
    this.#columns = new Uint32Array(labels + 1);
  }

  /** `count` is above 0. */
  add(column: number, count: number): void {
    const sum = this.#sums[column];
    this.#sums[column] = sum + count;
    this.#columns[this.length] = column;
    this.length += +(sum === 0);
  }

  /** Hands over the sums, in the order in which their columns first came, and starts a new row. */
  drain(visit: (column: number, sum: number) => void): void {
    for (let at = 0; at < this.length; at++) {
      const column = this.#columns[at];
      visit(column, this.#sums[column]);
      this.#sums[column] = 0;
    }
    this.length = 0;
  }
}

export class MatrixWriter {
  readonly pieces: Matrix = [];
  readonly #words: Uint32Array;
  readonly #floats: Float32Array;
  #at = 0;

  constructor(
    private readonly job: Job,
    labels: number,
  ) {
    this.#words = new Uint32Array(2 * mostPieceEntries(job, labels));
    this.#floats = new Float32Array(this.#words.buffer);
  }

  readonly #writeEntry = (column: number, count: number) => {
    this.#words[this.#at++] = column;
    this.#floats[this.#at++] = count;
  };

  write(row: number, sums: RowSums): void {
    if (sums.length === 0) return;
    if (this.#at / 2 + sums.length >= this.job.budget.pieceEntries) this.flush();
    this.#words[this.#at++] = row;
    this.#words[this.#at++] = sums.length;
    sums.drain(this.#writeEntry);
  }

  flush(): Matrix {
    if (this.#at > 0) this.pieces.push(this.job.spool.put(this.#words.subarray(0, this.#at)));
    this.#at = 0;
    return this.pieces;
  }
}

/** Room for any piece, in pairs of words: one long row may pass the usual size. */
export const mostPieceEntries = (job: Job, labels: number): number => Math.max(job.budget.pieceEntries, labels + 1) + 2;

async function mergeFew(job: Job, labels: number, matrices: Matrix[]): Promise<Matrix> {
  const readers = matrices.map((matrix) => new RowReader(job, matrix, true));
  const writer = new MatrixWriter(job, labels);
  const sums = new RowSums(labels);
  const pieces = matrices.flat();
  for (const reader of readers) reader.next();
  for (let row = 0, written = 0; row < labels; row++) {
    for (const reader of readers) {
      if (reader.row !== row) continue;
      const { words, floats, end } = reader;
      for (let at = reader.start; at < end; at += 2) sums.add(words[at], floats[at + 1]);
      reader.next();
    }
    writer.write(row, sums);
    if (writer.pieces.length === written) continue;
    written = writer.pieces.length;
    await job.step("merging counts", readers.reduce((sum, { piecesRead }) => sum + piecesRead, 0) / pieces.length);
  }
  return writer.flush();
}

/** The sum of matrices, which are used up. */
export async function mergeMatrices(job: Job, labels: number, matrices: Matrix[]): Promise<Matrix> {
  const waiting = [...matrices];
  while (waiting.length > 1) waiting.push(await mergeFew(job, labels, waiting.splice(0, FAN_IN)));
  return waiting[0] ?? [];
}

/** Builds a matrix from counts in any order, a bufferful at a time. */
export class PairCounter {
  /** Row, column and count. */
  #triples = new Uint32Array(0);
  #counts = new Float32Array(0);
  #length = 0;
  readonly #runs: Matrix[] = [];

  constructor(
    private readonly job: Job,
    private readonly labels: number,
  ) {}

  add(row: number, column: number, count = 1): void {
    if (this.#length + 3 > this.#triples.length) {
      this.#triples = withRoom(this.#triples, this.#length + 3);
      this.#counts = new Float32Array(this.#triples.buffer);
    }
    this.#triples[this.#length++] = row;
    this.#triples[this.#length++] = column;
    this.#counts[this.#length++] = count;
    if (this.#length === 3 * this.job.budget.bufferedPairs) this.#flush();
  }

  addBothWays(first: number, second: number, count = 1): void {
    this.add(first, second, count);
    this.add(second, first, count);
  }

  finish(): Promise<Matrix> {
    if (this.#length > 0) this.#flush();
    this.#triples = new Uint32Array(0);
    this.#counts = new Float32Array(0);
    return mergeMatrices(this.job, this.labels, this.#runs);
  }

  #flush(): void {
    const triples = this.#triples;
    // Chains each row's triples in the order in which they came, through the place of the row itself.
    const firsts = new Uint32Array(this.labels);
    for (let at = this.#length - 3; at >= 0; at -= 3) {
      const row = triples[at];
      triples[at] = firsts[row];
      firsts[row] = at + 1;
    }
    const writer = new MatrixWriter(this.job, this.labels);
    const sums = new RowSums(this.labels);
    for (let row = 0; row < this.labels; row++) {
      for (let at = firsts[row]; at > 0; at = triples[at - 1]) sums.add(triples[at], this.#counts[at + 1]);
      writer.write(row, sums);
    }
    this.#runs.push(writer.flush());
    this.#length = 0;
  }
}
