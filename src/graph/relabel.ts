import { Labels } from "../core/labels.js";

/** The same ids, names and prefixes under other labels and aliases. `rename` must keep distinct labels distinct. */
export function relabel(labels: Labels, rename: (label: string) => string): Labels {
  const renamed = Labels.from(Iterator.from(labels).map(rename));
  for (const [prefix, iri] of labels.prefixes) renamed.addPrefix(prefix, iri);
  for (let id = 0; labels.named && id < labels.size; id++) {
    renamed.setName(id, labels.nameOf(id), labels.aliasesOf(id).map(rename));
  }
  return renamed;
}
