// The last stage: memories become a table of vectors.
import type { Table } from "../vectors/table.js";
import type { Accumulator } from "./accumulator.js";
import { HIDDEN } from "./lexicon.js";
import type { Settings } from "./settings.js";
import type { Vocabulary } from "./vocabulary.js";

/**
 * `plain` memories stay the sums that they are, so that shards add up. The others are normalised, centred and
 * normalised again. A label with an empty memory gets no vector, and is counted in `empty`.
 */
export function finishVectors({ team, tables }: Accumulator, vocabulary: Vocabulary, { method, dim }: Settings) {
  const { machine } = team;
  const { kernels } = machine;
  const rowBytes = 4 * tables.width;
  const offsetOf = (id: number) => tables.memories + id * rowBytes;
  const memoryOf = (id: number) => machine.floats(offsetOf(id), dim);
  const ids = filledIds(vocabulary, memoryOf);

  if (method !== "plain") {
    const [sum] = tables.scratch;
    machine.floats(sum, tables.width).fill(0);
    kernels.normalizeRows(tables.memories, tables.labels, rowBytes);
    // A plain mean is that of the rare labels, which are most, and taking it away makes all common ones look alike.
    // The total starts at 1 so that memories which are all alike do not vanish.
    let total = 1;
    for (const id of ids) {
      const weight = Math.sqrt(vocabulary.counts[id] * Math.sqrt(vocabulary.counts[id]));
      kernels.addScaled(offsetOf(id), weight, sum, rowBytes);
      total += weight;
    }
    for (const id of ids) kernels.addScaled(sum, -1 / total, offsetOf(id), rowBytes);
    kernels.normalizeRows(tables.memories, tables.labels, rowBytes);
  }
  return tableOf(vocabulary, dim, memoryOf, ids);
}

function filledIds({ kinds }: Vocabulary, memoryOf: (id: number) => Float32Array): number[] {
  return Array.from(kinds.keys()).filter((id) => kinds[id] !== HIDDEN && memoryOf(id).some((value) => value !== 0));
}

/** Copies the memories out as they are. */
export function tableOf(
  vocabulary: Vocabulary,
  dim: number,
  memoryOf: (id: number) => Float32Array,
  ids = filledIds(vocabulary, memoryOf),
) {
  const rows = new Float32Array(ids.length * dim);
  ids.forEach((id, row) => rows.set(memoryOf(id), row * dim));
  const table: Table = {
    labels: vocabulary.labels.select(ids),
    dim,
    rows,
    metric: "cosine",
    counts: Uint32Array.from(ids, (id) => vocabulary.counts[id]),
    kinds: Uint8Array.from(ids, (id) => vocabulary.kinds[id]),
  };
  return { table, empty: vocabulary.kinds.filter((kind) => kind !== HIDDEN).length - ids.length };
}
