import { InputError } from "../core/errors.js";
import { checkInteger, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { BadLines } from "../formats/bytes/bad-lines.js";
import { type CorpusOptions, CorpusReader, type CorpusSource } from "../formats/corpora/read-corpus.js";
import { type Block, type Scratch, Spool } from "../indexing/spool.js";
import { countThreads } from "../kernels/team.js";
import { type Document, isRedirect, type Page } from "../text/document.js";
import type { ExtractedFact } from "../text/facts.js";
import { parseBatches } from "./parsers.js";

export interface ExtractOptions extends CorpusOptions, Pick<RunOptions, "threads"> {
  /** How many of the commonest verbs to keep. The default is 100. With `"all"`, facts come as they are found. */
  verbs?: number | "all";
  /** Told what was read and what was left out, after the last fact. */
  onReport?(report: ExtractReport): void;
}

export interface ExtractReport {
  documents: number;
  /** Those that were kept, repeats counted, and their distinct verbs. */
  facts: number;
  verbs: number;
  /** Those left out because their verb is not among the commonest. */
  rareFacts: number;
  skippedLines: number;
  skippedExamples: string[];
  /** Files in a folder that were passed over, since their names are not those of a corpus. */
  skippedFiles: string[];
}

const PAPER_VERBS = 100;
/** Enough that starting a batch's tagger costs little. */
const BATCH_CHARACTERS = 2 ** 20;
/** Facts wait for the verbs to be counted: this many bytes in memory, and the rest on the disk. */
const SPOOL_BYTES = 2 ** 26;

async function* batchesOf(pages: AsyncIterable<Page>, tally: { documents: number }): AsyncGenerator<Document[]> {
  let batch: Document[] = [];
  let characters = 0;
  for await (const page of pages) {
    if (isRedirect(page) || page.text.trim() === "") continue;
    tally.documents++;
    batch.push({ title: page.title, text: page.text });
    if ((characters += page.text.length) < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
  if (tally.documents === 0) throw new InputError("The input holds no text.");
}

/** The subject, verb and direct object of each clause, in the order of the text. */
export async function* extract(
  platform: Platform,
  source: CorpusSource,
  options: ExtractOptions = {},
  scratch?: Scratch,
): AsyncGenerator<ExtractedFact> {
  const { verbs = PAPER_VERBS, signal } = options;
  if (verbs !== "all") checkInteger("verbs", verbs, 1);
  const badLines = new BadLines(options.skipBadLines);
  const reader = new CorpusReader(platform, options, badLines);
  const tally = { documents: 0 };
  const counts = new Map<string, number>();
  const spool = new Spool(SPOOL_BYTES, scratch);
  const blocks: Block[] = [];
  const batches = batchesOf(reader.pages(source), tally);
  for await (const facts of parseBatches(platform, batches, countThreads(platform, options))) {
    signal?.throwIfAborted();
    for (const { relation } of facts) counts.set(relation, (counts.get(relation) ?? 0) + 1);
    if (verbs === "all") yield* facts;
    else blocks.push(spool.putJson(facts));
  }

  // Of two verbs that are equally common, the one that came first stays.
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const rare = new Map(verbs === "all" ? [] : ranked.splice(verbs));
  for (const block of blocks) {
    signal?.throwIfAborted();
    const facts: ExtractedFact[] = spool.json(block);
    yield* facts.filter(({ relation }) => !rare.has(relation));
  }
  const total = (entries: [string, number][]) => entries.reduce((sum, [, count]) => sum + count, 0);
  options.onReport?.({
    ...tally,
    facts: total(ranked),
    verbs: ranked.length,
    rareFacts: total([...rare]),
    skippedLines: badLines.count,
    skippedExamples: badLines.examples,
    skippedFiles: reader.skippedFiles,
  });
}
