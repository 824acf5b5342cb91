import type { Files, Source } from "../../core/io.js";
import { type Document, isRedirect } from "../../text/document.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { peekBytes } from "../bytes/chunks.js";
import { readBytes } from "../bytes/compression.js";
import { type CorpusOptions, CorpusReader } from "../corpora/read-corpus.js";
import { hasRdfName } from "../graphs/graph-formats.js";
import { opensAsNif, readNif } from "./nif.js";

const OPENING_BYTES = 2 ** 14;

export interface LinkedTexts {
  /** A link's title is an IRI in NIF, and an article's title in a corpus. */
  documents: Iterable<Document> | AsyncIterable<Document>;
  /** Whether every mention is marked. An article links an entity only once or twice. */
  complete: boolean;
  /** Mentions that were left out, since they name nothing in the knowledge base. */
  outsiders: number;
}

/** Reads a NIF file, or any corpus that `accumulate` does. */
export async function readLinkedTexts(
  files: Files,
  source: Source,
  options: CorpusOptions,
  badLines: BadLines,
): Promise<LinkedTexts> {
  if (!(await files.list(source))) {
    const raw = await files.open(source, options.signal);
    const { start, all } = await peekBytes(readBytes(raw), OPENING_BYTES);
    const input = { name: raw.name, chunks: all };
    if (opensAsNif(start) || hasRdfName(raw.name)) {
      return { ...(await readNif(input, badLines, options.encoding)), complete: true };
    }
    files = { ...files, open: async () => input };
  }
  async function* documents() {
    for await (const page of new CorpusReader(files, options, badLines).pages(source))
      if (!isRedirect(page)) yield page;
  }
  return { documents: documents(), complete: false, outsiders: 0 };
}
