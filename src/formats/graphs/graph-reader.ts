import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { checkChoice, type Progress } from "../../core/options.js";
import { toLabel } from "../../core/spelling.js";
import { StringSet } from "../../core/string-set.js";
import { StringList } from "../../core/strings.js";
import { Collector } from "../../graph/collector.js";
import { type Graph, isGraph, type ReadReport, type Triple } from "../../graph/graph.js";
import { BadLines } from "../bytes/bad-lines.js";
import { reporting } from "../bytes/chunks.js";
import { checkEncoding } from "../bytes/text.js";
import { checkColumns, type Columns } from "../tables/columns.js";
import { checkDelimiter } from "../tables/dialect.js";
import { readPairs } from "../tables/read-lists.js";
import { GRAPH_FORMATS, type GraphFormat } from "./graph-formats.js";
import { readTriples } from "./read-triples.js";
import { findSplits, type Split, type SplitFiles, type SplitFolder } from "./split-folder.js";
import { TripleRecords } from "./triple-records.js";

type OneSource = Source | SplitFiles | Iterable<Triple> | Graph;

/** A file, a folder of splits, a URL, a stream, triples or a graph; or a list of those, to be read as one graph. */
export type GraphSource = OneSource | readonly OneSource[];

export interface ReadOptions {
  /** By default the file's name decides, or else its first lines. */
  format?: GraphFormat;
  /** UTF-8 by default. A byte-order mark overrides it. */
  encoding?: string;
  /** By default a tab, a comma or a semicolon, whichever the file uses. */
  delimiter?: string;
  columns?: Columns;
  /** What relative IRIs in Turtle are resolved against. By default they stay as written. */
  base?: string;
  /** Count the lines that cannot be read in `report`, and go on. */
  skipBadLines?: boolean;
  /** Two columns: an entity or relation, and its display name. */
  names?: Source;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

type Part = { file: Source } | { folder: SplitFolder } | { graph: Graph } | { triples: Iterable<unknown> };

const isIterable = (source: unknown): source is Iterable<unknown> =>
  typeof source === "object" && source !== null && Symbol.iterator in source && !(source instanceof Uint8Array);

const isSplitFiles = (source: unknown): source is SplitFiles =>
  typeof source === "object" && source !== null && ("train" in source || "valid" in source || "test" in source);

/** Whether an array's element is a source of its own, and not a triple. */
function isSource(item: unknown): boolean {
  if (typeof item !== "object" || item === null) return typeof item === "string";
  if (Array.isArray(item)) return typeof item[0] === "object" && item[0] !== null;
  return (
    isGraph(item) ||
    isSplitFiles(item) ||
    item instanceof URL ||
    item instanceof Blob ||
    item instanceof ReadableStream ||
    Symbol.iterator in item ||
    Symbol.asyncIterator in item
  );
}

/** A source as a list of sources. */
export function listSources(source: GraphSource): OneSource[] {
  return Array.isArray(source) && isSource(source[0]) ? source : [source as OneSource];
}

/** How much better an `rdfs:label` is as a display name: English, then none given, then any language. */
const languageRank = (language: string) => (/^en(-|$)/.test(language) ? 2 : language === "" ? 1 : 0);

/** What a file of names may call the column that holds them. */
const NAME_COLUMNS = ["name", "label", "title", "text"];

/** One reading of some sources into shared labels. */
export class GraphReader {
  readonly collector = new Collector();
  readonly parts: Part[] = [];
  /** The sources that were read, each with the collector's row at which it began. */
  readonly starts: { name: string; firstRow: number }[] = [];
  readonly #files: Files;
  readonly #options: ReadOptions;
  readonly #badLines: BadLines;
  readonly #titles: string[] = [];
  #fileCount = 0;
  #literals = 0;
  #namesUnused = false;
  #hasBlankNodes = false;
  /** An `rdfs:label` may come before the first fact of its subject, so they all wait here. */
  readonly #named = { subjects: new StringSet(), texts: new StringList(), best: [] as number[], ranks: [] as number[] };

  constructor(files: Files, options: ReadOptions) {
    checkChoice("format", options.format, GRAPH_FORMATS);
    checkEncoding(options.encoding);
    checkDelimiter(options.delimiter);
    checkColumns(options.columns);
    this.#files = files;
    this.#options = options;
    this.#badLines = new BadLines(options.skipBadLines);
  }

  get name(): string {
    return this.#titles.join(", ") || "<splits>";
  }

  async open(source: GraphSource): Promise<this> {
    for (const one of listSources(source)) {
      if (isGraph(one)) {
        this.parts.push({ graph: one });
        this.#titles.push(one.name);
        if (one.report?.hasBlankNodes) this.#hasBlankNodes = true;
      } else if (isSplitFiles(one)) {
        this.parts.push({ folder: { ...one, negatives: {}, names: [] } });
        if (one.train) this.#titles.push(typeof one.train === "string" ? one.train.split("?")[0] : "<splits>");
      } else if (isIterable(one)) {
        this.parts.push({ triples: one });
        this.#titles.push("<triples>");
      } else {
        const paths = await this.#files.list(one as Source);
        this.parts.push(paths ? { folder: findSplits(String(one), paths) } : { file: one as Source });
        if (paths) this.#titles.push(String(one));
      }
    }
    return this;
  }

  /** Adds a part's rows of one split to the collector. False if it has no such split. */
  async read(part: Part, split: Split): Promise<boolean> {
    if ("folder" in part) {
      const path = part.folder[split];
      if (path !== undefined) await this.readFile(path);
      return path !== undefined;
    }
    if ("graph" in part) {
      const { entities, relations, [split === "train" ? "facts" : split]: facts } = part.graph;
      for (let at = 0; facts && at < facts.length; at += 3) {
        this.collector.add(entities.at(facts[at]), relations.at(facts[at + 1]), entities.at(facts[at + 2]));
      }
      return facts !== undefined;
    }
    if (split !== "train") return false;
    if ("file" in part) this.#titles.push(await this.readFile(part.file));
    else {
      const { columns } = this.#options;
      const records = new TripleRecords({
        file: "<triples>",
        collector: this.collector,
        badLines: this.#badLines,
        columns,
      });
      this.starts.push({ name: "<triples>", firstRow: this.collector.count });
      let line = 0;
      for (const triple of part.triples) records.add(triple, ++line);
      records.finish();
    }
    return true;
  }

  /** Gives the file's name. */
  async readFile(source: Source): Promise<string> {
    const { signal, onProgress } = this.#options;
    const input = reporting(await this.#files.open(source, signal), (fraction) =>
      onProgress?.({ stage: "reading", fraction }),
    );
    this.starts.push({ name: input.name, firstRow: this.collector.count });
    const { subjects, texts, best, ranks } = this.#named;
    await readTriples(input, {
      ...this.#options,
      file: input.name,
      collector: this.collector,
      badLines: this.#badLines,
      scope: this.#fileCount++,
      onBlankNode: () => (this.#hasBlankNodes = true),
      onLiteral: (subject, name) => {
        this.#literals++;
        if (!name) return;
        const id = subjects.add(toLabel(subject));
        const rank = languageRank(name.language);
        if (rank > (ranks[id] ?? -1)) [best[id], ranks[id]] = [texts.push(name.text), rank];
      },
    });
    return input.name;
  }

  /** Gives labels their display names. The later overrides the earlier: RDF, a folder's files, the option. */
  async applyNames(): Promise<void> {
    const tables = [this.collector.entities, this.collector.relations];
    let used = 0;
    const setName = (label: string, name: string) => {
      for (const table of tables) {
        const id = table.findIri(label);
        if (id < 0) continue;
        table.setName(id, name);
        used++;
      }
    };
    const { subjects, texts, best } = this.#named;
    best.forEach((text, id) => setName(subjects.list.at(id), texts.at(text)));
    const sources: Source[] = [];
    for (const part of this.parts) {
      if ("folder" in part) sources.push(...part.folder.names);
      if (!("graph" in part)) continue;
      tables[0].adoptNames(part.graph.entities);
      tables[1].adoptNames(part.graph.relations);
    }
    const { names, encoding, signal } = this.#options;
    const options = { encoding, signal, badLines: this.#badLines, sparse: true, valueNames: NAME_COLUMNS };
    for (const source of names === undefined ? sources : [...sources, names]) {
      used = 0;
      await readPairs(this.#files, source, setName, options);
    }
    this.#namesUnused = names !== undefined && used === 0;
  }

  report(counts: Partial<ReadReport> = {}): ReadReport {
    const { count: skippedLines, examples: skippedExamples } = this.#badLines;
    return {
      skippedLines,
      skippedExamples,
      literals: this.#literals,
      falseRows: 0,
      repeats: 0,
      filtered: 0,
      ...(this.#namesUnused && { namesUnused: true }),
      ...(this.#hasBlankNodes && { hasBlankNodes: true }),
      ...counts,
    };
  }

  /** The error for a source that gave nothing, with the reason. */
  empty({ skippedLines, skippedExamples, literals, falseRows, filtered }: ReadReport): InputError {
    const reasons = [
      filtered > 0 && "The filters dropped them all.",
      falseRows > 0 && `${falseRows} rows are marked false.`,
      literals > 0 && `${literals} statements have a literal as their object, and only links between entities count.`,
      skippedLines > 0 && `${skippedLines} lines were skipped, such as ${skippedExamples[0]}`,
    ];
    const reason = reasons.filter(Boolean).join(" ") || "Give one a line: head, relation, tail.";
    return new InputError(`there are no facts. ${reason}`, { file: this.name });
  }
}
