import { InputError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import { toLabel } from "../core/labels.js";
import { parseDecimal } from "./decimal.js";
import {
  hasRows,
  isBlank,
  type Layout,
  readSet,
  type RowShape,
  rowsOf,
  type SetFile,
  type SetOptions,
} from "./set-files.js";

/** Pairs whose ratings can be compared with each other. A higher rating is a closer pair. */
export interface RatedPairs {
  name: string;
  /** Whether the layout itself says that the terms are the titles of entities. */
  titles: boolean;
  pairs: { terms: [string, string]; rating: number }[];
}

/** A rating is never written with thousands, so a comma can only be the decimal mark. */
const toRating = (cell = "") => parseDecimal(cell.replace(",", "."));
const isRating = (cell?: string) => Number.isFinite(toRating(cell));

const RATED_PAIR: RowShape = {
  width: 3,
  accepts: ([a, b, ...rest]) => Boolean(a && b) && rest.some((cell) => isRating(cell)),
  expected: "two terms and a rating",
};

/** WordSim-353, SimLex-999, WikiSRS and their like: two terms a line, and a rating in a later column. */
const RATED: Layout<RatedPairs[]> = {
  fits: (file) => hasRows(file, RATED_PAIR),
  parse: (files) => Promise.all(files.map(ratedPairs)),
};

function ratingColumn(file: string, header: string[], first: string[]): number {
  const numeric = first.flatMap((cell, at) => (at >= 2 && isRating(cell) ? at : []));
  const named = numeric.find((at) => /mean|score|rating|sim|related|human|gold/i.test(header[at] ?? ""));
  if (named !== undefined || numeric.length === 1) return named ?? numeric[0];
  throw new InputError('several columns hold numbers. Add a header that calls the right one "score".', { file });
}

async function ratedPairs(file: SetFile): Promise<RatedPairs> {
  const { header, rows } = await rowsOf(file, RATED_PAIR);
  // A spreadsheet saved by pandas starts with a column of row numbers, which has no heading.
  const start = header[0] === "" ? 1 : 0;
  const column = ratingColumn(file.file, header.slice(start), rows[0].cells.slice(start));
  const pairs = rows.flatMap(({ line, cells }) => {
    const [a, b, rating] = [cells[start], cells[start + 1], toRating(cells[start + column])];
    if (Number.isFinite(rating)) return { terms: [a, b] as [string, string], rating };
    file.badLines.report(`expected ${RATED_PAIR.expected}.`, { file: file.file, line });
    return [];
  });
  return { name: file.title, titles: /term1,term2,string1/i.test(header.join()), pairs };
}

const isIndented = (line: string) => /^[\t ]+\S/.test(line);
const contentOf = ({ lines }: SetFile) => lines.filter((line) => !isBlank(line) && !line.startsWith("#"));

/** KORE: a seed entity, then its candidates indented, the most related first. */
const RANKED: Layout<RatedPairs[]> = {
  fits(file) {
    const lines = contentOf(file);
    const lone = lines.every((line) => !/\S\t+\S/.test(line));
    return lone && !isIndented(lines[0] ?? "") && 2 * lines.filter(isIndented).length > lines.length;
  },
  parse: (files) => files.flatMap(rankings),
};

function rankings(file: SetFile): RatedPairs[] {
  const seeds: RatedPairs[] = [];
  for (const line of contentOf(file)) {
    const seed = seeds.at(-1);
    if (seed && isIndented(line)) seed.pairs.push({ terms: [seed.name, toLabel(line)], rating: -seed.pairs.length });
    else seeds.push({ name: toLabel(line), titles: true, pairs: [] });
  }
  return seeds.filter(({ pairs }) => pairs.length > 0);
}

export function readSimilaritySet(files: Files, source: Source, options: SetOptions) {
  const expected = "two terms and a rating a line, or seeds with their candidates indented below them";
  return readSet(files, source, options, [RANKED, RATED], expected);
}
