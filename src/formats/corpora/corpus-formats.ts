import { uncompressedName } from "../bytes/file-names.js";

export const CORPUS_FORMATS = ["mediawiki", "jsonl", "text"] as const;
export type CorpusFormat = (typeof CORPUS_FORMATS)[number];

/** The format that a file's name gives, as `part-00.jsonl.gz` and `enwiki-pages-articles1.xml-p1p41242.bz2` do. */
export function corpusFormatOfName(name: string): CorpusFormat | undefined {
  const bare = uncompressedName(name);
  if (/\.xml(-p\d[^./\\]*)?$/i.test(bare)) return "mediawiki";
  if (/\.(jsonl?|ndjson)$/i.test(bare)) return "jsonl";
  return /\.(txt|text|md)$/i.test(bare) ? "text" : undefined;
}

/** The format that a file's first characters give. */
export function corpusFormatOfText(opening: string): CorpusFormat | undefined {
  if (/^\s*(<!--[^>]*>\s*)*<(\?xml|mediawiki)[\s>]/.test(opening)) return "mediawiki";
  return /^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:/.test(opening) ? "jsonl" : undefined;
}
