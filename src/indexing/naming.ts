// The labels that titles and a graph's terms get among the vectors.
import { COMMON_PREFIXES } from "../core/iri.js";
import type { Labels } from "../core/labels.js";
import type { Graph } from "../graph/graph.js";
import { entityLabel } from "../vectors/titles.js";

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

/** Gives the vectors' entities and properties the display names that they have in the graph. */
export function adoptGraphNames(labels: Labels, { entities, relations }: Graph): void {
  labels.adoptNames(entities, entityLabel);
  labels.adoptNames(relations, (relation) => schemaLabel(relation, "property", entities.prefixes));
}
