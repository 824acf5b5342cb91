// How labels name entities: `:Paris` here, an IRI in a graph, and other tools' own prefixes.
import { localName } from "../core/iri.js";
import { type Kind, KINDS } from "./table.js";

/** kbvec's, Wikipedia2Vec's and wiki2vec's. The smiley `:)` is a word. */
const ENTITY_PREFIX = /^(:(?=.*[\p{L}\p{N}])|ENTITY\/|DBPEDIA_ID\/)/u;
/** A title may hold a slash, so it is all that follows these. */
const RESOURCE_PREFIX = /^(https?:\/\/[^/]*(dbpedia\.org\/resource|wikipedia\.org\/wiki)\/|dbr:)/;

const unbracketed = (term: string) => term.replace(/^<(.*:.*)>$/, "$1");

/** Whether the spelling alone shows that this is an entity. */
export function spellsEntity(term: string): boolean {
  const text = unbracketed(term);
  return ENTITY_PREFIX.test(text) || RESOURCE_PREFIX.test(text) || localName(text) !== undefined;
}

/** What all spellings of an entity share: `John_Lennon`. */
export function titleOf(term: string): string {
  const text = unbracketed(term);
  const iri = text.replace(RESOURCE_PREFIX, "urn:");
  const title = localName(iri === text ? text : iri.replaceAll("/", "%2F")) ?? text.replace(ENTITY_PREFIX, "");
  return title.normalize().replaceAll(" ", "_");
}

/** The label that an entity has among words. A DBpedia resource goes by its title, and anything else by its whole name. */
export function entityLabel(term: string): string {
  const text = unbracketed(term);
  return `:${RESOURCE_PREFIX.test(text) ? titleOf(text) : text.replace(/^:(?=.)/, "").replaceAll(" ", "_")}`;
}

function kindBySpelling(label: string): Kind {
  if (!/[:/]/.test(label)) return "word";
  if (/^(dbo:\p{Lu}|class:.)/u.test(label)) return "class";
  if (/^(dbo|dbp|property):./.test(label)) return "property";
  return spellsEntity(label) ? "entity" : "word";
}

/** The kinds of labels that came with none. */
export function kindsBySpelling(labels: Iterable<string>): Uint8Array {
  return Uint8Array.from(labels, (label) => KINDS.indexOf(kindBySpelling(label)));
}
