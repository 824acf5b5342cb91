// The NLP Interchange Format: texts, and the entities that spans of them name, as Turtle or N-Triples.
import { Parser, type Quad } from "n3";
import { InputError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { COMMON_PREFIXES } from "../../core/iri.js";
import type { Document, Link } from "../../text/document.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { readText, wholeText } from "../bytes/text.js";

const NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#";
const IDENTITY = "http://www.w3.org/2005/11/its/rdf#taIdentRef";
const SAME_AS = `${COMMON_PREFIXES.get("owl")}sameAs`;
const WIKI_ENTITY = /^https?:\/\/[^/]*(dbpedia\.org\/resource|wikipedia\.org\/wiki)\//;

export interface NifSet {
  /** Each link's title is an IRI. Links are in order, and may overlap. */
  documents: Document[];
  /** Mentions of things that the knowledge base lacks, which are left out. */
  outsiders: number;
}

/** Whether a file that opens with these bytes, in UTF-8 or UTF-16, is NIF. */
export const opensAsNif = (bytes: Uint8Array): boolean =>
  new TextDecoder().decode(bytes.filter((byte) => byte !== 0)).includes(`<${NIF}`);

async function readStatements(input: Input, encoding?: string): Promise<Quad[]> {
  const text = await wholeText(input.name, readText(input, { encoding }), "Split the set into several files.");
  try {
    return new Parser({ format: "TriG" }).parse(text);
  } catch (error) {
    const { message, context } = error as Error & { context?: { line: number } };
    const cause = `not valid Turtle: ${message.replace(/ on line \d+\.$/, "")}.`;
    throw new InputError(cause, { file: input.name, line: context?.line });
  }
}

const documentOf = (iri: string) => iri.replace(/[#,]char=.*/, "");

/** NIF counts code points. A file whose line ends were converted has gained a carriage return that was not counted. */
const CHARACTERS = [/./gsu, /\r\n|./gsu];

/** For each way to count, the UTF-16 offset of each character and of the end. */
function unitOffsets(text: string): number[][] {
  return CHARACTERS.map((character) => [...Array.from(text.matchAll(character), ({ index }) => index), text.length]);
}

const loosely = (text: string) => text.replace(/\s+/g, "").normalize().toLowerCase();

/** KORE50 and OKE each have offsets that miss by one. */
const SHIFTS = [0, -1, 1, -2, 2];

/** The first of the spans that holds the anchor, or else the anchor's own place close to one. */
function spanOfAnchor(text: string, anchor: string, spans: number[][]): number[] | undefined {
  const shifted = SHIFTS.flatMap((shift) => spans.map(([start]) => [start + shift, start + shift + anchor.length]));
  return (
    [...spans, ...shifted].find(
      ([start, end]) => start >= 0 && end <= text.length && text.slice(start, end) === anchor,
    ) ?? spans.find(([start, end]) => loosely(text.slice(start, end)) === loosely(anchor))
  );
}

export async function readNif(input: Input, badLines: BadLines, encoding?: string): Promise<NifSet> {
  const values = new Map<string, Map<string, string[]>>();
  for (const { subject, predicate, object } of await readStatements(input, encoding)) {
    const bySubject = values.getOrInsertComputed(predicate.value, () => new Map());
    bySubject.getOrInsert(subject.value, []).push(object.value);
  }
  const valuesOf = (subject: string, predicate: string) => values.get(predicate)?.get(subject) ?? [];
  const contexts = new Map(
    Array.from(values.get(`${NIF}isString`) ?? [], ([iri, [text]]) => [
      iri,
      { text, links: [] as Link[], offsets: unitOffsets(text) },
    ]),
  );
  // OKE and Spotlight each have a mention with a mistyped context. Its own IRI then tells, if only one context fits it.
  const byDocument = new Map<string, ReturnType<typeof contexts.get>>();
  for (const [iri, context] of contexts)
    byDocument.set(documentOf(iri), byDocument.has(documentOf(iri)) ? undefined : context);
  const mentions = Array.from(values.get(IDENTITY) ?? [], ([iri, given]) => {
    const all = given.flatMap((entity) => [entity, ...valuesOf(entity, SAME_AS)]);
    return { iri, entity: all.find((entity) => WIKI_ENTITY.test(entity)) ?? all[0] };
  });
  const linksWiki = mentions.some(({ entity }) => WIKI_ENTITY.test(entity));

  let outsiders = 0;
  for (const { iri, entity } of mentions) {
    if (linksWiki ? !WIKI_ENTITY.test(entity) : entity.includes("/notInWiki/")) {
      outsiders++;
      continue;
    }
    const [stated] = valuesOf(iri, `${NIF}referenceContext`);
    const context = contexts.get(stated) ?? byDocument.get(documentOf(iri)) ?? { text: "", links: [], offsets: [] };
    const given = ["beginIndex", "endIndex"].map((name) => Number(valuesOf(iri, NIF + name)[0]));
    const [anchor] = valuesOf(iri, `${NIF}anchorOf`);
    // Many writers count UTF-16 units, or err where the IRI does not. The anchor tells.
    const named = /char=(\d+),(\d+)$/.exec(iri)?.slice(1).map(Number) ?? [];
    const spans = [...context.offsets.map((offsets) => given.map((at) => offsets[at])), given, named].filter(
      ([start, end]) => Number.isInteger(start) && start >= 0 && start < end && end <= context.text.length,
    );
    const span = anchor === undefined ? spans[0] : spanOfAnchor(context.text, anchor, spans);
    const fault =
      spans.length > 0
        ? `has the anchor "${anchor}", but its offsets give "${context.text.slice(...spans[0])}"`
        : "has no offsets within a context's string";
    if (span) context.links.push([span[0], span[1], entity]);
    else badLines.report(`the mention <${iri}> ${fault}.`, { file: input.name }, "Fix the mention");
  }
  const documents = Array.from(contexts.values(), ({ text, links }) => ({
    text,
    links: links.sort((a, b) => a[0] - b[0] || a[1] - b[1]),
  }));
  return { documents, outsiders };
}
