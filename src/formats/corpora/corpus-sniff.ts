import type { Files } from "../../core/io.js";
import { abandon, peek } from "../bytes/chunks.js";
import { readText } from "../bytes/text.js";
import { BUILT_IN, formatOfName } from "../graphs/graph-formats.js";
import { findSplits } from "../graphs/split-folder.js";
import { corpusFormatOfName, corpusFormatOfText } from "./corpus-formats.js";

const OPENING_CHARACTERS = 2 ** 16;
const ARTICLE_KEY = /"(text|links|redirect)"\s*:/;
const JSON_FACT = /^\s*(\[\s*)?(\[\s*"|\{[^}]*"(relation|predicate|property)"\s*:)/i;
/** Three labels, and perhaps a mark of truth. */
const TSV_FACT = /^[^\t]{1,256}(\t[^\t]{1,256}){2,3}$/;

async function openingOf(files: Files, file: string): Promise<string> {
  const { seen, all } = await peek(readText(await files.open(file)), OPENING_CHARACTERS, (text) => text.length);
  await abandon(all);
  return seen.join("");
}

/**
 * Whether a file, or the training file of a folder of splits, holds facts although it is named like a corpus, as
 * `train.txt` and `facts.jsonl` are. What cannot be read here is left for the reader of corpora to explain.
 */
export async function holdsFacts(files: Files, path: string): Promise<boolean> {
  try {
    const paths = await files.list(path);
    const file = paths ? (findSplits(path, paths).train as string) : path;
    if (namesGraph(file)) return true;
    const opening = await openingOf(files, file);
    if (JSON_FACT.test(opening)) return !ARTICLE_KEY.test(opening);
    const lines = opening.split(/[\r\n]+/).filter(Boolean);
    if (opening.length >= OPENING_CHARACTERS) lines.pop();
    return lines.length > 0 && lines.every((line) => TSV_FACT.test(line));
  } catch {
    return false;
  }
}

export const namesGraph = (path: string): boolean =>
  path === BUILT_IN || (formatOfName(path) !== undefined && corpusFormatOfName(path) === undefined);

/**
 * Whether a file is a MediaWiki dump or documents as JSON lines, and so no graph. A folder goes by its first file that
 * is named like either. What cannot be read here is no corpus, and is left for the reader of graphs to explain.
 */
export async function holdsArticles(files: Files, path: string): Promise<boolean> {
  try {
    const paths = (await files.list(path)) ?? [path];
    const file = paths.find((each) => (corpusFormatOfName(each) ?? "text") !== "text");
    if (file === undefined) return false;
    const opening = await openingOf(files, file);
    const format = corpusFormatOfText(opening);
    return format === "mediawiki" || (format === "jsonl" && ARTICLE_KEY.test(opening));
  } catch {
    return false;
  }
}
