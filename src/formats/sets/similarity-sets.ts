import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { toLabel } from "../../core/spelling.js";
import { parseDecimal } from "../exchange/decimal.js";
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

const namesRating = (heading = "") =>
  /\b(mean|score|rating|sim(ilarity|lex\d*)?|related(ness)?|human|gold)\b/i.test(heading);

const RATED_PAIR: RowShape = {
  width: 3,
  accepts: (cells) => cells.filter(Boolean).length >= 3 && cells.some((cell) => isRating(cell)),
  isHeader: (cells) => cells.length >= 3 && !cells.some((cell) => isRating(cell)) && cells.some(namesRating),
  expected: "two terms and a rating",
};

/** WordSim-353, SimLex-999, WikiSRS and their like: two terms a line, and a rating in a later column. */
const RATED: Layout<RatedPairs[]> = {
  fits: (file) => hasRows(file, RATED_PAIR),
  parse: (files) => Promise.all(files.map(ratedPairs)),
};

/** The columns of the two terms and the rating. Empty ones do not count, nor the unheaded row numbers of pandas. */
function findColumns(file: string, header: string[], first: string[]): number[] {
  const filled = first.flatMap((cell, at) => (cell === "" || (at === 0 && header[0] === "") ? [] : at));
  const numeric = filled.filter((at) => isRating(first[at]));
  const later = numeric.length === 1 ? numeric : numeric.filter((at) => at > filled[1]);
  const rating = numeric.find((at) => namesRating(header[at])) ?? (later.length === 1 ? later[0] : undefined);
  if (rating === undefined) {
    throw new InputError('several columns hold numbers. Add a header that calls the right one "score".', { file });
  }
  return [...filled.filter((at) => at !== rating).slice(0, 2), rating];
}

async function ratedPairs(file: SetFile): Promise<RatedPairs> {
  const { header, rows } = await rowsOf(file, RATED_PAIR);
  const columns = findColumns(file.file, header, rows[0].cells);
  const pairs = rows.flatMap(({ line, cells }) => {
    const [a, b, rating] = columns.map((at) => cells[at]);
    if (a && b && isRating(rating)) return { terms: [a, b] as [string, string], rating: toRating(rating) };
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
