import type { Source } from "../../core/io.js";
import type { CorpusOptions } from "../../formats/corpora/read-corpus.js";
import type { EntityLink, Linker, LinkerOptions, LinkOptions } from "../../linking/linker.js";
import type { Span } from "../../linking/spans.js";
import type { LinkerWeights } from "../../linking/weights.js";
import { openVectors } from "../given-vectors.js";
import { platform } from "../platform.js";
import type { LoadVectorsOptions, VectorsSource } from "./vectors.js";

export type { PhraseEntry } from "../../linking/linker.js";
export type { EntityLink, Linker, LinkerOptions, LinkerWeights, LinkOptions, Span };

type Options = LinkerOptions & LoadVectorsOptions;

/** A linker for any number of texts, from vectors that `accumulate` made or from their file. */
export async function createLinker(from: VectorsSource, options: Options = {}): Promise<Linker> {
  return (await import("../../linking/linker.js")).createLinker(platform, await openVectors(from, options), options);
}

/** The links of one text. For several, `createLinker` reads the dictionary only once. */
export async function link(from: VectorsSource, text: string, options: Options & LinkOptions = {}) {
  return (await createLinker(from, options)).link(text, options);
}

/** The links of a text file of any length, a passage at a time. Offsets count from after its byte-order mark. */
export async function* linkFile(from: VectorsSource, source: Source, options: Options & LinkOptions = {}) {
  const { checkEncoding, readText } = await import("../../formats/bytes/text.js");
  const encoding = checkEncoding(options.encoding);
  const linker = await createLinker(from, options);
  const batches = linker.linkChunks(readText(await platform.open(source, options.signal), { encoding }), options);
  // A mention past the end shows only there, and should fail the call before any result is used.
  const held: EntityLink[][] = [];
  for await (const links of batches) {
    if (options.mentions) held.push(links);
    else yield links;
  }
  yield* held;
}

/** Reads a JSON array of `start` and `end`. */
export async function readMentions(source: Source): Promise<Span[]> {
  return (await import("../../linking/read-mentions.js")).readMentions(await platform.open(source));
}

/** The weights that best link a NIF file or a corpus, for `createLinker`. The vectors must not have seen that text. */
export async function fitLinker(from: VectorsSource, set: Source, options: LoadVectorsOptions & CorpusOptions = {}) {
  return (await import("../../evaluate/fit-linker.js")).fitLinker(
    platform,
    await openVectors(from, options),
    set,
    options,
  );
}
