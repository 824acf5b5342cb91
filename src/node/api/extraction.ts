import type { Target } from "../../core/io.js";
import type { ExtractOptions } from "../../extraction/extract.js";
import type { CorpusSource } from "../../formats/corpora/read-corpus.js";
import type { FactOptions } from "../../formats/graphs/write-graph.js";
import type { ExtractedFact } from "../../text/facts.js";
import { platform } from "../platform.js";

export type { ExtractReport } from "../../extraction/extract.js";
export type { ExtractedFact, ExtractOptions };

/** The subject, verb and direct object of each clause of English text, with the sentence that it came from. */
export async function* extract(corpus: CorpusSource, options: ExtractOptions = {}): AsyncGenerator<ExtractedFact> {
  const [{ extract }, { ScratchFile }] = await Promise.all([
    import("../../extraction/extract.js"),
    import("../scratch.js"),
  ]);
  using scratch = new ScratchFile();
  yield* extract(platform, corpus, options, scratch);
}

/** Streams what `extract` finds to a file that `readGraph` reads. A path's ending picks the format. */
export async function writeExtracted(
  facts: AsyncIterable<ExtractedFact>,
  target: Target,
  { format }: Pick<FactOptions, "format"> = {},
): Promise<void> {
  const [{ factFormatOf }, { writeCompressing }, { encodeExtracted }] = await Promise.all([
    import("../../formats/graphs/write-graph.js"),
    import("../../formats/bytes/chunks.js"),
    import("../../formats/graphs/write-extracted.js"),
  ]);
  format ??= factFormatOf(typeof target === "string" ? target : "");
  await writeCompressing(platform, target, encodeExtracted(facts, format));
}
