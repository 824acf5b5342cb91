import { BLOCK_ROWS } from "./tasks.js";

const inBlocks = (rows: number) => Math.ceil(rows / BLOCK_ROWS) * BLOCK_ROWS;

/**
 * Labels lie in bands, and bands are dealt to the partitions in turn, so that the commonest labels' work is spread.
 * Every sum is taken band by band, in the bands' order, and so no result depends on the count of partitions.
 */
export class Partitioning {
  readonly bands: number;
  readonly count: number;
  /** The rows of every band but the last. */
  readonly bandRows: number;

  /** No partition is empty, so there may be fewer than are `wanted`. */
  constructor(
    readonly labels: number,
    bandLabels: number,
    wanted = 1,
  ) {
    this.bandRows = Math.min(bandLabels, inBlocks(labels));
    this.bands = Math.ceil(labels / bandLabels);
    this.count = Math.min(wanted, this.bands);
  }

  bandOf(id: number): number {
    return Math.floor(id / this.bandRows);
  }

  /** The label's row in its partition. */
  rowOf(id: number): number {
    return this.placeOf(this.bandOf(id)) * this.bandRows + (id % this.bandRows);
  }

  partitionOf(band: number): number {
    return band % this.count;
  }

  /** Which of its partition's bands this is. */
  placeOf(band: number): number {
    return Math.floor(band / this.count);
  }

  bandsOf(partition: number): number[] {
    const length = Math.ceil((this.bands - partition) / this.count);
    return Array.from({ length }, (_, place) => partition + place * this.count);
  }

  /** The band's labels, from the first up to the end. */
  rangeOf(band: number): [first: number, end: number] {
    return [band * this.bandRows, Math.min(this.labels, (band + 1) * this.bandRows)];
  }

  /** With the rows of zeros that fill the last block. */
  rowsOf(partition: number): number {
    const last = this.bandsOf(partition).at(-1)!;
    const [first, end] = this.rangeOf(last);
    return this.placeOf(last) * this.bandRows + inBlocks(end - first);
  }
}
