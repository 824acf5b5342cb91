import { InputError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { checkChoice, type Progress } from "../../core/options.js";
import type { Page } from "../../text/document.js";
import { BadLines } from "../bytes/bad-lines.js";
import { abandon, peek, reporting } from "../bytes/chunks.js";
import { baseName, uncompressedName } from "../bytes/file-names.js";
import { checkEncoding, readText } from "../bytes/text.js";
import { formatOfName } from "../graphs/graph-formats.js";
import { CORPUS_FORMATS, type CorpusFormat, corpusFormatOfName, corpusFormatOfText } from "./corpus-formats.js";
import { checkPage, readJsonPages, readPlainText } from "./documents.js";

/** A file, a folder, a URL, a stream, or a page; or any number of those. */
export type CorpusSource = Source | Page | Iterable<Source | Page> | AsyncIterable<Page>;

export interface CorpusOptions {
  /** By default a file's first characters decide, or else its name. */
  format?: CorpusFormat;
  /** UTF-8 by default. A byte-order mark overrides it. */
  encoding?: string;
  /** Go on past lines that cannot be read, and keep the pages of a dump that stops early. */
  skipBadLines?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

const OPENING_CHARACTERS = 4096;
const MOST_FOLDER_DEPTH = 32;
/** What lies beside a corpus in its folder without being part of it, such as the index of a multistream dump. */
const BESIDE_A_CORPUS = /^(readme|licen[cs]e|copying)(\.|$)|multistream-index|(md5|sha1)sums|^dumpstatus\./i;

const isSource = (item: unknown): item is Source =>
  typeof item === "string" || [URL, Blob, Uint8Array, ReadableStream].some((kind) => item instanceof kind);

const iterates = (item: unknown, key: symbol) => typeof item === "object" && item !== null && key in item;

/** Reads pages, and keeps count of what it left out. */
export class CorpusReader {
  brokenArticles = 0;
  readonly skippedFiles: string[] = [];
  #objects = 0;

  constructor(
    private readonly files: Files,
    private readonly options: CorpusOptions = {},
    private readonly badLines = new BadLines(options.skipBadLines),
  ) {
    checkChoice("format", options.format, CORPUS_FORMATS);
    checkEncoding(options.encoding);
  }

  async *pages(source: CorpusSource): AsyncGenerator<Page> {
    const many = !isSource(source) && iterates(source, Symbol.iterator);
    if (many && !Array.isArray(source)) {
      for (const item of source as Iterable<CorpusSource>) yield* this.pages(item);
      return;
    }
    // Folders are listed first, so that a mistyped path is found before the files ahead of it are read.
    const items: unknown[] = [];
    for (const item of many ? (source as unknown[]) : [source]) {
      for (const each of isSource(item) ? await this.#expand(item) : [item]) items.push(each);
    }
    for (const [at, item] of items.entries()) {
      const share = (fraction: number) => (at + fraction) / items.length;
      if (isSource(item)) yield* this.#readFile(item, share);
      else if (iterates(item, Symbol.asyncIterator)) {
        const { seen, all } = await peek(item as AsyncIterable<unknown>, 1, () => 1);
        if (isSource(seen[0])) yield* this.#readFile(all as Source, share);
        else for await (const value of all) yield* this.#check(value);
      } else yield* this.#check(item);
    }
  }

  *#check(value: unknown): Generator<Page> {
    this.options.signal?.throwIfAborted();
    const page = checkPage(value, { file: "<documents>", line: ++this.#objects }, this.badLines);
    if (page) yield page;
  }

  /** The source itself, or the corpus files at any depth in a folder. */
  async #expand(source: Source): Promise<Source[]> {
    const paths = await this.files.list(source);
    if (!paths) return [source];
    const found: string[] = [];
    await this.#gather(paths, found, 1);
    if (found.length > 0) return found;
    const advice = "Their names end in .xml, .jsonl or .txt. Name any other file itself.";
    throw new InputError(`the folder holds no corpus files. ${advice}`, { file: String(source) });
  }

  async #gather(paths: string[], found: string[], depth: number): Promise<void> {
    for (const path of paths) {
      const name = baseName(path);
      if (name.startsWith(".") || name === "__MACOSX") continue;
      const inner = await this.files.list(path);
      if (inner && depth >= MOST_FOLDER_DEPTH) {
        throw new InputError(`folders nest more than ${MOST_FOLDER_DEPTH} deep. Does a link loop?`, { file: path });
      }
      const fits = corpusFormatOfName(name) || !uncompressedName(name).includes(".");
      if (inner) await this.#gather(inner, found, depth + 1);
      else (fits && !BESIDE_A_CORPUS.test(name) ? found : this.skippedFiles).push(path);
    }
  }

  async *#readFile(source: Source, share: (fraction: number) => number): AsyncGenerator<Page> {
    const { badLines, options } = this;
    const input = reporting(await this.files.open(source, options.signal), (fraction) =>
      options.onProgress?.({ stage: "reading", fraction: fraction && share(fraction) }),
    );
    const file = input.name;
    const texts = readText(input, { encoding: options.encoding, badLines });
    const { seen, all } = await peek(texts, OPENING_CHARACTERS, (text) => text.length);
    try {
      const opening = seen.join("").slice(0, OPENING_CHARACTERS);
      const format = options.format ?? corpusFormatOfText(opening) ?? corpusFormatOfName(file);
      if (!format && formatOfName(file)) {
        const advice = "Pass it as --graph, or add --corpus-format text.";
        throw new InputError(`this is named like a graph or a table, not a corpus. ${advice}`, { file });
      }
      if (format === "mediawiki") {
        const { readWikiDump } = await import("./wiki-dump.js");
        yield* readWikiDump(file, all, badLines, () => this.brokenArticles++);
      } else yield* format === "jsonl" ? readJsonPages(file, all, badLines) : readPlainText(all);
    } finally {
      await abandon(all);
    }
  }
}
