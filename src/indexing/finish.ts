// The last stage: memories become a table of vectors.
import { allOf, type Floats } from "../core/floats.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import type { Table } from "../vectors/table.js";
import type { Accumulator } from "./accumulator.js";
import { widthOf } from "./budget.js";
import type { Job } from "./job.js";
import { HIDDEN } from "./lexicon.js";
import type { Partitioning } from "./partitioning.js";
import type { Settings } from "./settings.js";
import type { Vocabulary } from "./vocabulary.js";

/** One partition at its end. `filled` is 1 for each row that gets a vector, and `sums` has a row for each band. */
export interface Settled<Memories = Floats> {
  memories: Memories;
  filled: Float32Array;
  sums: Float32Array;
}

/** A plain mean is that of the rare labels, which are most, and taking it away makes all common ones look alike. */
const sayInMean = (count: number) => Math.sqrt(count * Math.sqrt(count));

const isFilled = (kind: number, memory: Float32Array) => kind !== HIDDEN && memory.some((value) => value !== 0);

/** The half of finishing that needs no other partition. */
export function settle(
  settings: Settings,
  partitioning: Partitioning,
  partition: number,
  accumulator: Accumulator,
  { counts, kinds }: Pick<Vocabulary, "counts" | "kinds">,
) {
  const { memories } = accumulator;
  const width = widthOf(settings);
  const filled = new Float32Array(memories.length / width);
  for (const band of partitioning.bandsOf(partition)) {
    const [first, end] = partitioning.rangeOf(band);
    for (let id = first; id < end; id++) {
      const row = partitioning.rowOf(id);
      filled[row] = +isFilled(kinds[id], memories.subarray(row * width, row * width + settings.dim));
    }
  }
  const weightOf = (id: number) => filled[partitioning.rowOf(id)] * sayInMean(counts[id]);
  const sums = settings.method === "plain" ? new Float32Array(0) : accumulator.normalize(weightOf);
  return { memories, filled, sums } satisfies Settled;
}

/** Returns what takes the weighted mean of all normalised memories from one, and normalises it again. */
async function centring(job: Job, partitioning: Partitioning, settled: readonly Settled[], counts: Uint32Array) {
  const width = widthOf(job.settings);
  const layout = new Layout("Finishing", "");
  const [sum, row] = [layout.words(width), layout.words(width)];
  const machine = await Machine.start(layout, job.options);
  const { addScaled, normalizeRows } = machine.kernels;
  const floats = machine.floats(row, width);
  for (let band = 0; band < partitioning.bands; band++) {
    const start = partitioning.placeOf(band) * width;
    floats.set(settled[partitioning.partitionOf(band)].sums.subarray(start, start + width));
    addScaled(row, 1, sum, 4 * width);
  }
  // The total starts at 1 so that memories which are all alike do not vanish.
  const total = counts.reduce((weight, count) => weight + sayInMean(count), 1);
  return (memory: Float32Array) => {
    floats.set(memory);
    addScaled(sum, -1 / total, row, 4 * width);
    normalizeRows(row, 1, 4 * width);
    return floats;
  };
}

/** `plain` memories stay the sums that they are, so that shards add up. The others are centred. */
export async function finishVectors(
  job: Job,
  partitioning: Partitioning,
  vocabulary: Vocabulary,
  settled: readonly Settled[],
) {
  const { method, dim } = job.settings;
  const width = widthOf(job.settings);
  const holderOf = (id: number) => settled[partitioning.partitionOf(partitioning.bandOf(id))];
  const { ids, empty, ...columns } = choose(vocabulary, (id) => holderOf(id).filled[partitioning.rowOf(id)] > 0);
  const centre = method === "plain" ? undefined : await centring(job, partitioning, settled, columns.counts);
  const rows = rowsOf(ids, dim, (id) => {
    const start = partitioning.rowOf(id) * width;
    const memory = holderOf(id).memories.subarray(start, start + width);
    return centre?.(memory) ?? memory;
  });
  const table: Table = { ...columns, dim, rows };
  return { table, empty };
}

/** A label with an empty memory gets no vector, and is counted in `empty`. */
function choose({ labels, counts, kinds }: Vocabulary, hasVector: (id: number) => boolean) {
  const room = new Uint32Array(labels.size);
  let [size, empty] = [0, 0];
  for (let id = 0; id < labels.size; id++) {
    if (hasVector(id)) room[size++] = id;
    else if (kinds[id] !== HIDDEN) empty++;
  }
  const ids = room.subarray(0, size);
  return {
    ids,
    empty,
    labels: labels.select(ids),
    metric: "cosine" as const,
    counts: ids.map((id) => counts[id]),
    kinds: new Uint8Array(size).map((_, row) => kinds[ids[row]]),
  };
}

/** The first `dim` floats of these labels' memories. */
function rowsOf(ids: Uint32Array, dim: number, memoryOf: (id: number) => Float32Array): Floats {
  return {
    length: ids.length * dim,
    subarray(start, end) {
      const floats = new Float32Array(end - start);
      for (let row = Math.floor(start / dim), first = row * dim; first < end; row++, first += dim) {
        const from = Math.max(start, first);
        floats.set(memoryOf(ids[row]).subarray(from - first, Math.min(dim, end - first)), from - start);
      }
      return floats;
    },
  };
}

/** Copies the memories out as they are. */
export function tableOf(vocabulary: Vocabulary, dim: number, memoryOf: (id: number) => Float32Array) {
  const { ids, empty, ...columns } = choose(vocabulary, (id) => isFilled(vocabulary.kinds[id], memoryOf(id)));
  const table: Table = { ...columns, dim, rows: allOf(rowsOf(ids, dim, memoryOf)) };
  return { table, empty };
}
