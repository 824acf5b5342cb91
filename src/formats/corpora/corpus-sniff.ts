import type { Files } from "../../core/io.js";
import { abandon, peek } from "../bytes/chunks.js";
import { readText } from "../bytes/text.js";
import { corpusFormatOfName, corpusFormatOfText } from "./corpus-formats.js";

const OPENING_CHARACTERS = 2 ** 16;

/**
 * Whether a file is a MediaWiki dump or documents as JSON lines, and so no graph. A folder goes by its first file that
 * is named like either. What cannot be read here is no corpus, and is left for the reader of graphs to explain.
 */
export async function holdsArticles(files: Files, path: string): Promise<boolean> {
  try {
    const paths = (await files.list(path)) ?? [path];
    const file = paths.find((each) => (corpusFormatOfName(each) ?? "text") !== "text");
    if (file === undefined) return false;
    const { seen, all } = await peek(readText(await files.open(file)), OPENING_CHARACTERS, (text) => text.length);
    await abandon(all);
    const opening = seen.join("");
    const format = corpusFormatOfText(opening);
    return format === "mediawiki" || (format === "jsonl" && /"(text|links|redirect)"\s*:/.test(opening));
  } catch {
    return false;
  }
}
