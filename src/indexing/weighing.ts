// The third stage: what a count is worth. Each source is weighed by its own totals, so a large one drowns no other.
import type { Job } from "./job.js";
import { ENTITY } from "./lexicon.js";
import type { SourceName } from "./settings.js";
import type { Counts } from "./sources.js";
import { type Matrix, RowReader } from "./sparse.js";
import type { Vocabulary } from "./vocabulary.js";

/** An entry of the matrix is worth its count, or the root of that, times the scales of its row and its column. */
export interface WeighedSource {
  name: SourceName;
  matrix: Matrix;
  roots: boolean;
  rowScales: Float32Array;
  columnScales: Float32Array;
}

/** A label with more than this share of a source's counts is damped, as word2vec's subsampling would thin it. */
const COMMON_SHARE = 1e-3;

function totalsOf(job: Job, labels: number, matrix: Matrix) {
  const [rows, columns, lengths] = Array.from({ length: 3 }, () => new Float64Array(labels));
  for (const reader = new RowReader(job, matrix); reader.next();) {
    const { row, words, floats, start, end } = reader;
    let sum = 0;
    for (let at = start; at < end; at += 2) {
      sum += floats[at + 1];
      columns[words[at]] += floats[at + 1];
    }
    rows[row] = sum;
    lengths[row] = (end - start) / 2;
  }
  return { rows, columns, lengths };
}

/** With these, a pair seen c times is worth √(c / √(nᵢ·nⱼ)), where n is a row's or a column's total. */
function dampingScales(totals: Float64Array, subsample: boolean): Float32Array {
  const common = subsample ? COMMON_SHARE * totals.reduce((sum, total) => sum + total, 0) : Infinity;
  return Float32Array.from(totals, (total) => {
    return total > 0 ? Math.sqrt(Math.sqrt(Math.min(1, Math.sqrt(common / total)) / total)) : 0;
  });
}

/** log((1 + N) / (1 + frequency)) for each class or property, among the N entities that have any. */
function applyRarity(scales: Float32Array, lengths: Float64Array, kinds: Uint8Array, log: (x: number) => number) {
  const entities = lengths.reduce((count, length, id) => count + +(length > 0 && kinds[id] === ENTITY), 0);
  lengths.forEach((members, id) => {
    if (members > 0 && kinds[id] !== ENTITY) scales[id] *= log((1 + entities) / (1 + members));
  });
}

/** The sources' own weights are left for the accumulation, so that a search over them need not come back here. */
export async function weighSources(job: Job, { kinds }: Vocabulary, counts: Counts, log: (x: number) => number) {
  const roots = job.settings.method !== "plain";
  const sources: WeighedSource[] = [];
  for (const [name, matrix] of Object.entries(counts) as [SourceName, Matrix][]) {
    await job.step("weighing");
    const { rows, columns, lengths } = totalsOf(job, kinds.length, matrix);
    const [rowScales, columnScales] = [rows, columns].map((totals) =>
      roots ? dampingScales(totals, name === "window") : new Float32Array(kinds.length).fill(1),
    );
    if (name === "classes" || name === "properties") applyRarity(columnScales, lengths, kinds, log);
    sources.push({ name, matrix, roots, rowScales, columnScales });
  }
  return sources;
}
