// Texts with known links, as the linker's tests and its fitting both need them.
import { InputError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import { BadLines } from "../formats/bytes/bad-lines.js";
import type { CorpusOptions } from "../formats/corpora/read-corpus.js";
import { readLinkedTexts } from "../formats/sets/linked-texts.js";
import type { Knowledge } from "../linking/knowledge.js";
import type { Span } from "../linking/spans.js";
import { hasDigest, loadDigest, partsOf, readDigests } from "../vectors/digests.js";
import { entityLabel } from "../vectors/titles.js";

export interface GoldLink extends Span {
  /** After the redirects that the dictionary knows. */
  label: string;
}

export interface GoldText {
  text: string;
  links: GoldLink[];
  /** What an article links or is about. Undefined where every mention is marked. */
  excused?: ReadonlySet<string | undefined>;
}

/**
 * Says whether a link that is not among a text's `links` is a fault. An article links neither its own subject nor
 * every mention of an entity, so there only the first link to an entity that it never links is.
 */
export function faultFinder({ excused }: GoldText): (label: string) => boolean {
  const met = new Set(excused);
  return (label) => !excused || met.size < met.add(label).size;
}

/** Leaves out the articles that the vectors were made from. Once it ends, `notes` says what was left out. */
export async function* readGoldTexts(
  files: Files,
  source: Source,
  knowledge: Knowledge | undefined,
  options: CorpusOptions,
  notes: string[] = [],
): AsyncGenerator<GoldText> {
  const { format, encoding, signal, onProgress } = options;
  const badLines = new BadLines(options.skipBadLines);
  const { documents, complete, outsiders } = await readLinkedTexts(
    files,
    source,
    { format, encoding, signal, onProgress },
    badLines,
  );
  function resolve(name: string): { label: string; seen: boolean } {
    const label = entityLabel(complete ? name : `:${name}`);
    const id = knowledge?.dictionary.entities.find(label) ?? -1;
    if (!knowledge || id < 0) return { label, seen: false };
    const entity = knowledge.dictionary.standsFor[id];
    return { label: knowledge.dictionary.entities.at(entity), seen: knowledge.entities.outgoing[entity] > 0 };
  }

  // A title finds an article in any revision. A digest finds one that has no title, or none of whose links were kept.
  const digest = await loadDigest();
  const ledger = knowledge && (await readDigests(knowledge.vectors.attachments));

  let seen = 0;
  let mentions = 0;
  for await (const document of documents) {
    const { title, text, links: written = [] } = document;
    const subject = title === undefined ? undefined : resolve(title);
    if (subject?.seen || (ledger && hasDigest(ledger, digest(partsOf(document))))) {
      seen++;
      continue;
    }
    const links = written.flatMap(([start, end, name]) =>
      start < end ? { start, end, label: resolve(name).label } : [],
    );
    const excused = complete ? undefined : new Set([subject, ...links].map((each) => each?.label));
    mentions += links.length;
    yield { text, links, excused };
  }
  if (mentions === 0) {
    throw new InputError(
      seen > 0
        ? "The vectors were made from these articles, so a score on them would say nothing. Give articles that were held out."
        : "The set has no links. Give a NIF file, or articles with links as JSON lines or a MediaWiki dump.",
    );
  }
  if (seen > 0) notes.push(`Articles left out because the vectors were made from them: ${seen}.`);
  if (outsiders > 0) notes.push(`Mentions left out because they name nothing in the knowledge base: ${outsiders}.`);
  if (badLines.count > 0) notes.push(`Bad lines skipped: ${badLines.count}.`, ...badLines.examples);
}

export const spanKey = ({ start, end }: Span): string => `${start} ${end}`;
