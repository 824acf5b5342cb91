import { InputError, OptionError } from "../../core/errors.js";
import type { Labels } from "../../core/labels.js";
import type { Row } from "./delimited.js";
import { commonest } from "./dialect.js";

/** The head, relation and tail columns, and perhaps that of truth: names in the header, or numbers from 1. */
export type Columns = readonly (string | number)[];

/** Where a table keeps each role, counting from 0. */
export interface Layout {
  head: number;
  relation: number;
  tail: number;
  /** The column that may mark rows true or false, or −1. */
  truth: number;
  /** Whether that column is known to hold truth, and not only in the place for it. */
  truthNamed: boolean;
  /** A row with more cells than this was split wrongly. */
  width: number;
}

const HEADS = ["head", "subject", "source"];
const RELATIONS = ["relation", "predicate", "property"];
const TAILS = ["tail", "object", "target"];
const TRUTHS = ["truth", "true", "is_true", "correct", "is_correct"];

/** A role, with what people add to it: `# Head entity`, `tail_label` and `?object` are roles. */
const ROLE = new RegExp(
  `^[#?]? ?(${[...HEADS, ...RELATIONS, ...TAILS].join("|")})(?:[ _-]?(?:entity|label|name|id|type))?$`,
  "i",
);
const roleOf = (cell: string) => ROLE.exec(cell)?.[1].toLowerCase();

/** Whether a cell could be part of a header. */
export const isRoleName = (cell: string): boolean => ROLE.test(cell);

/** What lists of edges call their two ends, and what joins them. These are common words, so only a first row counts. */
const ENDS = "from to,source target,src dst,start end,head tail,subject object,entity1 entity2,node1 node2"
  .split(",")
  .map((pair) => pair.split(" "));
const JOINS = [...RELATIONS, "relationship", "rel", "verb", "interaction", "type", "kind", "edge", "link", "label"];
/** The roles by their initials, as SPARQL's results and data frames have them. */
const INITIALS = ["s p o", "?s ?p ?o", "h r t"].map((roles) => roles.split(" "));
const EDGE_WORDS = new Set([...ENDS.flat(), ...JOINS]);

/** Whether a cell could be part of a header in a first row. */
export const mayHeadColumn = (cell: string): boolean => isRoleName(cell) || EDGE_WORDS.has(cell.toLowerCase());

const MARKS = new Map(
  Object.entries({ 1: true, true: true, yes: true, 0: false, "-1": false, false: false, no: false }),
);

/** A cell's number, in any of the ways that spreadsheets write one: `1,0`, `1E+00`, `−1`, `(1)`. */
export function numberOf(cell: string): number {
  return cell === "" ? NaN : Number(cell.replace(",", ".").replace(/^−(.*)|^\((.*)\)$|^(.*)-$/, "-$1$2$3"));
}

/** What a cell says of its row's truth, if it is a mark at all. */
export function markOf(cell: string): boolean | undefined {
  return MARKS.get(cell.toLowerCase()) ?? MARKS.get(String(numberOf(cell)));
}

const isNumber = (column: string | number) => typeof column === "number" || /^\d+$/.test(column);

export function checkColumns(columns: Columns | undefined): void {
  if (columns === undefined) return;
  const sound = (column: string | number) =>
    isNumber(column)
      ? Number.isInteger(Number(column)) && Number(column) >= 1
      : typeof column === "string" && column !== "";
  const counted = Array.isArray(columns) && (columns.length === 3 || columns.length === 4);
  if (counted && columns.every(sound) && new Set(columns.map(String)).size === columns.length) return;
  throw new OptionError(
    `columns must be three different names or numbers from 1 (head, relation, tail), and may add a fourth for truth, not "${columns}".`,
  );
}

function findRoles(cells: string[]): number[] | undefined {
  const exact = cells.map((cell) => cell.toLowerCase());
  const loose = cells.map(roleOf);
  const find = (names: string[]) => {
    const found = names.map((name) => (exact.includes(name) ? exact.indexOf(name) : loose.indexOf(name)));
    return found.find((at) => at >= 0) ?? -1;
  };
  // `subject, predicate, object, source` has two words for the head: the one whose partner is there wins.
  const pairs = HEADS.map((head, at) => [find([head]), find([TAILS[at]])]);
  const [head, tail] = pairs.find((pair) => !pair.includes(-1)) ?? [find(HEADS), find(TAILS)];
  const roles = [head, find(RELATIONS), tail];
  return roles.includes(-1) ? undefined : roles;
}

function layoutOf([head, relation, tail, truth]: number[], width: number, header: string[] = []): Layout {
  const roles = [head, relation, tail];
  const free = (at: number) => !roles.includes(at);
  const named = truth ?? header.findIndex((cell, at) => free(at) && TRUTHS.includes(cell.toLowerCase()));
  const labelled = header.findIndex((cell, at) => free(at) && /^(label|valid|y)$/i.test(cell));
  const fourth = Math.max(...roles) + 1;
  return {
    head,
    relation,
    tail,
    truth: [named, labelled, fourth].find((at) => at >= 0)!,
    truthNamed: named >= 0,
    width,
  };
}

/** The layout that a row gives, if it is a header. */
export function headerLayout(cells: string[], columns?: Columns): Layout | undefined {
  if (!columns) {
    const roles = findRoles(cells);
    return roles && layoutOf(roles, cells.length, cells);
  }
  if (columns.every(isNumber) && !findRoles(cells)) return undefined;
  const names = cells.map((cell) => cell.toLowerCase());
  const roles = columns.map((column) =>
    isNumber(column) ? Number(column) - 1 : names.indexOf(String(column).trim().normalize().toLowerCase()),
  );
  return roles.includes(-1) ? undefined : layoutOf(roles, Infinity, cells);
}

/** The layout that a first row such as `s, p, o` gives. A small graph's first fact may look so, but then its relation recurs. */
function initialsLayout([{ cells }, ...rows]: Row[]): Layout | undefined {
  const names = cells.map((cell) => cell.toLowerCase());
  const roles = INITIALS.map((words) => words.map((word) => names.indexOf(word))).find((at) => !at.includes(-1));
  const isHeader = roles && rows.length > 0 && rows.every((row) => row.cells[roles[1]] !== cells[roles[1]]);
  return isHeader ? layoutOf(roles, cells.length, cells) : undefined;
}

/** Whether some fact over these labels could pass for such a row. */
export function maySpellInitials(entities: Labels, relations: Labels): boolean {
  const has = (labels: Labels, word: string) => labels.find(word) >= 0 || labels.find(word.toUpperCase()) >= 0;
  const isEntity = (word: string) => has(entities, word);
  return INITIALS.some((words) =>
    words.some((word) => has(relations, word) && words.every((other) => other === word || isEntity(other))),
  );
}

/** The layout that a first row such as `Source, Target, Type` gives. */
function edgeListLayout(file: string, { cells, line }: Row): Layout | undefined {
  const names = cells.map((cell) => cell.toLowerCase());
  const ends = ENDS.find((pair) => pair.every((name) => names.includes(name)));
  const joins = names.filter((name) => JOINS.includes(name));
  if (!ends || joins.length === 0) return undefined;
  const roles = [ends[0], joins[0], ends[1]];
  if (joins.length === 1)
    return layoutOf(
      roles.map((name) => names.indexOf(name)),
      cells.length,
      cells,
    );
  const reason = `the relation could be ${joins.join(" or ")}. Say which, as in --columns ${roles.join()}.`;
  throw new InputError(reason, { file, line });
}

/** Whether the first column numbers the rows from 0, as pandas writes it, or from 1, as R does. */
function isIndexed(rows: Row[]): boolean {
  const from = Number(rows[0]?.cells[0]);
  const counts = rows.every(({ cells }, at) => cells.length > 3 && cells[0] === String(from + at));
  const marked = rows.every(({ cells }) => cells.length === 4 && markOf(cells[3]) !== undefined);
  return rows.length > 1 && (from === 0 || from === 1) && counts && !marked;
}

/** The layout of a table that starts with these rows, and the line of its header (0 if it has none). */
export function findLayout(file: string, sample: Row[], columns?: Columns): { layout: Layout; headerLine: number } {
  for (const [at, { cells, line }] of sample.entries()) {
    const layout = headerLayout(cells, columns);
    if (!layout) continue;
    // R leaves the column of row numbers out of the header.
    const rows = sample.slice(at + 1);
    const shifted =
      isIndexed(rows) &&
      rows.every((row) => row.cells.length === cells.length + 1) &&
      !columns &&
      cells[0] !== "" &&
      layout.width === 3;
    return { layout: shifted ? headerLayout(["", ...cells])! : layout, headerLine: line };
  }
  if (columns && !columns.every(isNumber) && sample.length > 0) {
    const reason = `no header names the columns ${columns.join(", ")}. The first row has ${sample[0].cells.join(", ").slice(0, 200)}.`;
    throw new InputError(reason, { file, line: sample[0].line });
  }
  if (columns)
    return {
      layout: layoutOf(
        columns.map((column) => Number(column) - 1),
        Infinity,
      ),
      headerLine: 0,
    };

  const edgeList = sample[0] && (edgeListLayout(file, sample[0]) ?? initialsLayout(sample));
  if (edgeList) return { layout: edgeList, headerLine: sample[0].line };

  const width = commonest(sample.map(({ cells }) => cells.length).filter((length) => length >= 3)).value || 3;
  const unnamedHeader = sample[0]?.cells[0] === "" && isIndexed(sample.slice(1));
  let first = unnamedHeader || isIndexed(sample) ? 1 : 0;
  while (first + 3 < width && sample.every(({ cells }) => !cells[first])) first++;
  return { layout: layoutOf([first, first + 1, first + 2], width), headerLine: unnamedHeader ? sample[0].line : 0 };
}
