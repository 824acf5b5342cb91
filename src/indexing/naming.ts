// The labels that titles and a graph's terms get among the vectors.
import { COMMON_PREFIXES } from "../core/iri.js";

export const titleLabel = (title: string): string => `:${title.replaceAll(" ", "_")}`;

/** `dbo:Band` for an IRI with a known prefix, and `class:Band` for a bare name, which would otherwise be a word. */
export function schemaLabel(term: string, kind: "class" | "property", prefixes?: ReadonlyMap<string, string>): string {
  for (const known of [COMMON_PREFIXES, prefixes ?? []]) {
    for (const [prefix, iri] of known) {
      if (prefix && term.startsWith(iri) && term !== iri) return `${prefix}:${term.slice(iri.length)}`;
    }
  }
  return /^\p{L}[^\s:]*:./u.test(term) ? term : `${kind}:${term}`;
}
