/** Prefixes that users type although their file, like any in N-Triples, declares none. */
export const COMMON_PREFIXES: ReadonlyMap<string, string> = new Map([
  ["rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
  ["rdfs", "http://www.w3.org/2000/01/rdf-schema#"],
  ["owl", "http://www.w3.org/2002/07/owl#"],
  ["skos", "http://www.w3.org/2004/02/skos/core#"],
  ["foaf", "http://xmlns.com/foaf/0.1/"],
  ["dct", "http://purl.org/dc/terms/"],
  ["schema", "http://schema.org/"],
  ["dbr", "http://dbpedia.org/resource/"],
  ["dbo", "http://dbpedia.org/ontology/"],
  ["dbp", "http://dbpedia.org/property/"],
  ["wd", "http://www.wikidata.org/entity/"],
  ["wdt", "http://www.wikidata.org/prop/direct/"],
]);

/** The last part of an IRI, percent-decoded. Undefined for a label that is no IRI. */
export function localName(label: string): string | undefined {
  if (!/^([a-z][a-z\d+.-]*:\/\/|urn:)/i.test(label)) return undefined;
  const path = label.replace(/[/#]$/, "");
  const slash = Math.max(path.lastIndexOf("#"), path.lastIndexOf("/"));
  return percentDecoded(path.slice((slash < 0 ? path.lastIndexOf(":") : slash) + 1));
}

/** Text whose escapes are not valid stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
