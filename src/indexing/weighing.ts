// The third stage: what a count is worth. Each source is weighed by its own totals, so a large one drowns no other.
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import type { Job } from "./job.js";
import { ENTITY, HIDDEN, WORD } from "./lexicon.js";
import type { SourceName } from "./settings.js";
import type { Counts } from "./sources.js";
import { type Matrix, RowReader } from "./sparse.js";
import { type Tile, TileCutter } from "./tiles.js";
import type { Vocabulary } from "./vocabulary.js";

/** A source's weights. Each band of columns has its tiles in the order of their rows. */
export interface WeighedSource {
  name: SourceName;
  tiles: Tile[];
  /** 0 if it is only for the last pass and every second one before that, and 1 if only for the others. */
  turn?: number;
}

/** A label with more than this share of a source's counts is damped, as word2vec's subsampling would thin it. */
const COMMON_SHARE = 1e-3;

/**
 * Beside words, the rows of all other labels are shortened by this. Their directions stay, but they have less say in
 * which axes are kept. Rare entities would otherwise take axes for their own small cliques.
 */
const ENTITY_SAY = 0.3;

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
function dampingScales(totals: Float64Array, subsample: boolean): Float64Array {
  const common = subsample ? COMMON_SHARE * totals.reduce((sum, total) => sum + total, 0) : Infinity;
  return totals.map((total) => total && Math.sqrt(Math.sqrt(Math.min(1, Math.sqrt(common / total)) / total)));
}

/** log((1 + N) / (1 + frequency)) for each class or property, among the N entities that have any. */
function applyRarity(scales: Float32Array, lengths: Float64Array, kinds: Uint8Array, log: (x: number) => number) {
  const entities = lengths.reduce((count, length, id) => count + +(length > 0 && kinds[id] === ENTITY), 0);
  lengths.forEach((members, id) => {
    if (members > 0 && kinds[id] !== ENTITY) scales[id] *= log((1 + entities) / (1 + members));
  });
}

/**
 * Uses the counts up. The sources' own weights are left for the accumulation, so that a search over them need not come
 * back here.
 */
export async function weighSources(job: Job, { kinds }: Vocabulary, counts: Counts): Promise<WeighedSource[]> {
  const labels = kinds.length;
  const { method } = job.settings;
  const roots = method !== "plain";
  const say = method === "reflective" && counts.window ? ENTITY_SAY : 1;
  const { log } = (await Machine.start(new Layout("Weighing", ""), job.options)).kernels;

  const sources: WeighedSource[] = [];
  for (const [name, matrix] of Object.entries(counts) as [SourceName, Matrix][]) {
    const isText = name === "window" || name === "sides";
    const { rows, columns, lengths } = totalsOf(job, labels, matrix);
    const scalesOf = (totals: Float64Array) => (roots ? dampingScales(totals, isText) : totals.fill(1));
    const isWord = (id: number) => kinds[id] === WORD || (isText && kinds[id] === HIDDEN);
    const rowScales = new Float32Array(scalesOf(rows).map((scale, id) => (isWord(id) ? scale : say * scale)));
    const columnScales = new Float32Array(scalesOf(columns));
    if (name === "classes" || name === "properties") applyRarity(columnScales, lengths, kinds, log);

    // Labels and their sides sum each other by turns. In the same pass, each direction would take up two axes.
    const turns = name === "sides" ? [0, 1] : [undefined];
    const cutters = turns.map(() => new TileCutter(job, { roots, rowScales, columnScales }));
    for (const [at, piece] of matrix.entries()) {
      await job.step(`weighing ${name}`, at / matrix.length);
      const isOfSides = name === "sides" && kinds[job.spool.words(piece)[0]] === HIDDEN;
      cutters[+isOfSides].add(piece);
    }
    sources.push(...cutters.map(({ tiles }, at) => ({ name, tiles, turn: turns[at] })));
  }
  return sources;
}
