// The labels that titles and a graph's terms get among the vectors.
import { COMMON_PREFIXES } from "../core/iri.js";
import { titleOf } from "../vectors/titles.js";

const DBPEDIA_RESOURCE = /^(https?:\/\/([a-z-]+\.)?dbpedia\.org\/resource\/|dbr:)./;

export const titleLabel = (title: string): string => `:${title.replaceAll(" ", "_")}`;

/** A DBpedia resource is the entity of its title. Any other term keeps its whole name, so that no two merge. */
export function entityLabel(term: string): string {
  return titleLabel(DBPEDIA_RESOURCE.test(term) ? titleOf(term) : term.replace(/^:(?=.)/, ""));
}

/** `dbo:Band` for an IRI with a known prefix, and `class:Band` for a bare name, which would otherwise be a word. */
export function schemaLabel(term: string, kind: "class" | "property", prefixes?: ReadonlyMap<string, string>): string {
  for (const known of [COMMON_PREFIXES, prefixes ?? []]) {
    for (const [prefix, iri] of known) {
      if (prefix && term.startsWith(iri) && term !== iri) return `${prefix}:${term.slice(iri.length)}`;
    }
  }
  return /^\p{L}[^\s:]*:./u.test(term) ? term : `${kind}:${term}`;
}
