// Which columns of a list hold what: a label, and perhaps a value for it, such as its name or its class.
import { commonest } from "./dialect.js";
import type { Row } from "./delimited.js";

export interface ListLayout {
  /** 0 where there is no header. */
  headerLine: number;
  label: number;
  value: number;
  /** A row with more cells than this was split wrongly. */
  width: number;
}

/** What a header calls its columns. Of those that it has, the earliest here holds the labels. */
// prettier-ignore
const COLUMN_NAMES = [
  "id", "iri", "uri", "mid", "qid", "entity", "candidate", "child", "subclass", "label", "class", "type", "name",
  "title", "text", "parent", "superclass",
];
/** Alone in a row, the other names are as likely to be labels. */
const LONE_HEADER = /^(id|iri|uri|label|candidate)s?$/i;
/** A title takes only a few rows. Further down, such a row is data. */
const MOST_HEADER_ROW = 6;

const columnName = (cell: string) => cell.toLowerCase().replace(/^(entity|relation|node|display)[ _]|(?<!s)s$/g, "");
const rankOf = (cell: string) => COLUMN_NAMES.indexOf(columnName(cell));

/** Whether a row is a header such as `id, name` or `entity, class`. */
export function namesColumns(cells: string[]): boolean {
  return new Set(cells.map(rankOf).filter((rank) => rank >= 0)).size > 1;
}

/**
 * The layout of a list that starts with these rows. Of several other columns, the first with one of `valueNames`
 * holds the values. With `mayBeLone`, a header may name one column only.
 */
export function findListLayout(sample: Row[], valueNames: readonly string[], mayBeLone: boolean): ListLayout {
  const isLone = (cells: string[]) => mayBeLone && cells.some((cell) => LONE_HEADER.test(cell));
  // pandas leaves the column of row numbers without a name.
  const isIndexed = (cells: string[], at: number) => cells[0] === "" && sample[at + 1]?.cells[0] === "0";
  const header = sample
    .slice(0, MOST_HEADER_ROW)
    .find(({ cells }, at) => namesColumns(cells) || isLone(cells) || isIndexed(cells, at));
  if (!header) {
    const width = Math.max(2, commonest(sample.map(({ cells }) => cells.length)).value);
    let label = 0;
    while (label + 1 < width && sample.every(({ cells }) => !cells[label])) label++;
    return { headerLine: 0, label, value: label + 1, width };
  }

  const { cells, line } = header;
  const filled = [...cells.keys()].filter((at) => cells[at] !== "");
  const named = filled.filter((at) => rankOf(cells[at]) >= 0);
  const [label = filled[0]] = named.toSorted((a, b) => rankOf(cells[a]) - rankOf(cells[b]));
  const others = [...named, ...filled].filter((at) => at !== label);
  const value = others.find((at) => valueNames.includes(columnName(cells[at]))) ?? others[0];
  return { headerLine: line, label, value, width: cells.length };
}
