import { Labels } from "../core/labels.js";
import { type Lexicon, NONE } from "./lexicon.js";

/** The labels that get a memory, commonest first, which keeps the most used index vectors together in the cache. */
export interface Vocabulary {
  labels: Labels;
  counts: Uint32Array;
  kinds: Uint8Array;
  /** How many of the last labels are below the minimum count. They are counted, and get no memory. */
  rare?: number;
  /** For each word that has them, the first of its two hidden labels. See `withSides`. */
  sides?: Int32Array;
}

/** Also returns the new id of each of the lexicon's labels. `standsFor` comes from `Redirects.resolve`. */
export function chooseVocabulary(lexicon: Lexicon, standsFor: Int32Array, minCount: number, withRare = false) {
  const { counts, kinds, described } = lexicon;
  const isCommon = (id: number) => described[id] || counts[id] >= minCount;
  const wanted = standsFor
    .filter((target, id) => target === id && isCommon(id))
    .sort((a, b) => counts[b] - counts[a] || described[b] - described[a] || a - b);
  const rare = withRare ? standsFor.filter((target, id) => target === id && !isCommon(id)) : [];
  const kept = new Int32Array(wanted.length + rare.length);
  kept.set(wanted);
  kept.set(rare, wanted.length);
  const labels = new Labels();
  const ranks = new Int32Array(lexicon.size).fill(NONE);
  for (const id of kept) ranks[id] = labels.add(lexicon.labels.list.at(id));
  const vocabulary: Vocabulary = {
    labels,
    counts: new Uint32Array(kept).map((id) => counts[id]),
    kinds: new Uint8Array(kept.map((id) => kinds[id])),
    rare: rare.length,
  };
  return { vocabulary, ids: standsFor.map((target) => ranks[target]) };
}
