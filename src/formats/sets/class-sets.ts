// Sets that say what belongs together: clusters with their outliers, triads, and the types of entities.
import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { toLabel } from "../../core/spelling.js";
import { formatOfName } from "../graphs/graph-formats.js";
import { statedPairs, TYPE as TYPE_PROPERTIES } from "./class-pairs.js";
import {
  columns,
  hasRows,
  isBlank,
  type Layout,
  MAX_LEAD,
  readSet,
  type RowShape,
  rowsOf,
  type SetFile,
  type SetOptions,
} from "./set-files.js";

export interface Cluster {
  name: string;
  members: string[];
  outliers: string[];
}

/** The target belongs with the second term, and not with the third. */
export type Triad = [target: string, near: string, far: string];

type Clusters = { clusters: Cluster[] };
type Triads = { triads: { name: string; questions: Triad[] }[] };
type Types = { types: [entity: string, type: string][] };

/** Every pair of members is compared, for every outlier. */
const MAX_CLUSTER_LINES = 200;

/** The runs of lines that blank lines part. */
function blocksOf({ lines }: SetFile): string[][] {
  const blocks: string[][] = [[]];
  for (const line of lines) {
    if (isBlank(line)) blocks.push([]);
    else if (!line.startsWith("# ")) blocks.at(-1)!.push(toLabel(line));
  }
  return blocks.filter((block) => block.length > 0);
}

/** 8-8-8 and WikiSem500: a file a cluster, with its members, a blank line, and its outliers. */
const CLUSTERS: Layout<Clusters> = {
  fits(file) {
    const blocks = file.lines.length <= MAX_CLUSTER_LINES ? blocksOf(file) : [];
    const terms = blocks.flat();
    const delimited = terms.filter((term) => /\t|[,;][^ _]|:\/\/.* /.test(term));
    return blocks.length === 2 && blocks[0].length > 1 && 2 * delimited.length < terms.length;
  },
  parse: (files) => ({
    clusters: files.map((file) => {
      const [members, outliers] = blocksOf(file);
      return { name: file.title, members, outliers };
    }),
  }),
};

const TRIAD = columns(3, "a target, a term that belongs with it and one that does not");

const TRIADS: Layout<Triads> = {
  fits: (file) => hasRows(file, TRIAD),
  async parse(files) {
    const read = async (file: SetFile) => ({
      name: file.title,
      questions: (await rowsOf(file, TRIAD)).rows.map(({ cells }) => cells as Triad),
    });
    return { triads: await Promise.all(files.map(read)) };
  },
};

/** What a header may call the entities and the classes. Of several columns, the earliest name here counts. */
const TYPE_COLUMNS = ["entity entities iri uri id subject label name", "class classes type"];

/** Where a header has the entities and the classes, or −1. */
const typeColumns = (cells: string[]) =>
  TYPE_COLUMNS.map(
    (names) =>
      names
        .split(" ")
        .map((name) => cells.findIndex((cell) => [name, `${name}s`].includes(cell.toLowerCase())))
        .find((at) => at >= 0) ?? -1,
  );

const TYPE: RowShape = {
  ...columns(2, "an entity and its class"),
  isHeader: (cells) => !typeColumns(cells).includes(-1),
};

/** Under a header, the columns may come in any order and among others. */
const NAMED_TYPES: Layout<Types> = {
  fits: ({ lines }) => lines.slice(0, MAX_LEAD).some((line) => TYPE.isHeader!(line.trim().split(/[" ]*[\t,;][" ]*|"/))),
  async parse(files) {
    const types: Types["types"] = [];
    for (const file of files) {
      const { header, rows } = await rowsOf(file, { ...TYPE, accepts: (cells) => cells.length > 1 });
      const [entity, type] = typeColumns(header);
      for (const { cells, line } of rows) {
        if (cells[entity] && cells[type] && cells.length <= header.length) types.push([cells[entity], cells[type]]);
        else file.badLines.report(`expected ${TYPE.expected}.`, { file: file.file, line });
      }
    }
    return { types };
  },
};

const TYPE_TABLE: Layout<Types> = {
  fits: (file) => hasRows(file, TYPE),
  async parse(files) {
    const tables = await Promise.all(files.map((file) => rowsOf(file, TYPE)));
    return { types: tables.flatMap(({ rows }) => rows.map(({ cells }) => cells as [string, string])) };
  },
};

/** The `rdf:type` and `wdt:P31` statements of N-Triples or Turtle, such as DBpedia's instance types. */
const typeStatements = (files: Files): Layout<Types> => ({
  fits: ({ lines }) => /^\s*(@?prefix\s|<[^>]*>\s+(<|a\s))/i.test(lines.find((line) => /^\s*[^#\s]/.test(line)) ?? ""),
  async parse(own) {
    const { readRows } = await import("../graphs/read-graph.js");
    const types: Types["types"] = [];
    for (const { file, lines, badLines } of own) {
      const text = new File(
        lines.map((line) => `${line}\n`),
        file,
      );
      const format = formatOfName(file) ?? "turtle";
      const rows = await readRows(files, text, { format, skipBadLines: badLines.skip });
      badLines.count += rows.report?.skippedLines ?? 0;
      statedPairs(rows, TYPE_PROPERTIES)?.((entity, type) => types.push([entity, type]));
    }
    if (types.length > 0) return { types };
    const cause = `it has no ${[...TYPE_PROPERTIES].join(" or ")} statements. Give those, or an entity and its class a line.`;
    throw new InputError(cause, { file: own[0].file });
  },
});

const EXPECTED_TYPES = "an entity and its class a line, or rdf:type statements";

export function readOutlierSet(files: Files, source: Source, options: SetOptions) {
  const expected = `members, a blank line and outliers, or ${EXPECTED_TYPES}`;
  return readSet<Clusters | Types>(
    files,
    source,
    options,
    [typeStatements(files), NAMED_TYPES, CLUSTERS, TYPE_TABLE],
    expected,
  );
}

export function readTriadSet(files: Files, source: Source, options: SetOptions) {
  const expected = `three terms a line, or members, a blank line and outliers, or ${EXPECTED_TYPES}`;
  return readSet<Clusters | Triads | Types>(
    files,
    source,
    options,
    [typeStatements(files), NAMED_TYPES, CLUSTERS, TRIADS, TYPE_TABLE],
    expected,
  );
}

export function readTypeSet(files: Files, source: Source, options: SetOptions) {
  return readSet<Clusters | Types>(
    files,
    source,
    options,
    [typeStatements(files), NAMED_TYPES, CLUSTERS, TYPE_TABLE],
    EXPECTED_TYPES,
  );
}
