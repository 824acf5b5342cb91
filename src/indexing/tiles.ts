import { withRoom } from "../core/arrays.js";
import type { Job } from "./job.js";
import type { Block } from "./spool.js";

/** A piece whose rows lie in one band and whose columns lie in one band. Its ids count from those bands' starts. */
export interface Tile {
  rowBand: number;
  columnBand: number;
  piece: Block;
}

/** A count c becomes c, or √c, times the scales of its row and its column. */
export interface Worth {
  roots: boolean;
  rowScales: Float32Array;
  columnScales: Float32Array;
}

/** Weighs the pieces of a matrix and cuts them into tiles, in a time that does not depend on the count of bands. */
export class TileCutter {
  readonly tiles: Tile[] = [];
  readonly #shift: number;
  /** For each band of columns: where its tile ends, its latest row, and where that row's length stands. */
  readonly #ends: Int32Array;
  readonly #rows: Int32Array;
  readonly #lengthAt: Int32Array;
  #words = new Uint32Array(0);
  #out = new Uint32Array(0);

  constructor(
    private readonly job: Job,
    private readonly worth: Worth,
  ) {
    const { bandLabels } = job.budget;
    this.#shift = 31 - Math.clz32(bandLabels);
    const bands = Math.ceil(worth.rowScales.length / bandLabels);
    [this.#ends, this.#rows, this.#lengthAt] = [0, 1, 2].map(() => new Int32Array(bands));
  }

  /** The piece is used up. */
  add(piece: Block): void {
    const { spool } = this.job;
    const length = piece.byteLength / 4;
    this.#words = withRoom(this.#words, length);
    // At worst, each entry becomes a row of its own.
    this.#out = withRoom(this.#out, 2 * length);
    spool.readInto(piece, new Uint8Array(this.#words.buffer));
    spool.free(piece);
    for (let from = 0, to; from < length; from = to) {
      const rowBand = this.#words[from] >>> this.#shift;
      to = this.#measure(from, length, rowBand);
      this.#place(from, to);
      this.#ends.reduce((start, end, columnBand) => {
        if (end > start) this.tiles.push({ rowBand, columnBand, piece: spool.put(this.#out.subarray(start, end)) });
        return end;
      }, 0);
    }
  }

  /** Sets `#ends` to where each tile will start, and returns where the rows of this band end. */
  #measure(at: number, length: number, rowBand: number): number {
    const words = this.#words;
    const shift = this.#shift;
    const sizes = this.#ends.fill(0);
    const rows = this.#rows.fill(-1);
    while (at < length && words[at] >>> shift === rowBand) {
      const row = words[at] | 0;
      const end = (at + 2 + 2 * words[at + 1]) | 0;
      for (at += 2; at < end; at += 2) {
        const band = words[at] >>> shift;
        sizes[band] += 2 << +(rows[band] !== row);
        rows[band] = row;
      }
    }
    for (let band = 0, start = 0; band < sizes.length; band++) {
      const size = sizes[band];
      sizes[band] = start;
      start += size;
    }
    return at;
  }

  #place(at: number, length: number): void {
    const { roots, rowScales, columnScales } = this.worth;
    const words = this.#words;
    const out = this.#out;
    const counts = new Float32Array(words.buffer);
    const weights = new Float32Array(out.buffer);
    const shift = this.#shift;
    const mask = (1 << shift) - 1;
    const ends = this.#ends;
    const rows = this.#rows.fill(-1);
    const lengthAt = this.#lengthAt;
    while (at < length) {
      const row = words[at] | 0;
      const rowScale = rowScales[row];
      const end = (at + 2 + 2 * words[at + 1]) | 0;
      for (at += 2; at < end; at += 2) {
        const column = words[at] | 0;
        const band = column >>> shift;
        let to = ends[band];
        if (rows[band] !== row) {
          rows[band] = row;
          out[to++] = row & mask;
          lengthAt[band] = to;
          out[to++] = 0;
        }
        const count = roots ? Math.fround(Math.sqrt(counts[at + 1])) : counts[at + 1];
        out[lengthAt[band]]++;
        out[to] = column & mask;
        weights[to + 1] = count * Math.fround(rowScale * columnScales[column]);
        ends[band] = to + 2;
      }
    }
  }
}
