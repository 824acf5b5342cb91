// The anchor dictionary of merged vectors: each phrase has the senses of all shards, with their counts summed.
import { Labels } from "../core/labels.js";
import type { Tensor } from "../formats/tensor-file.js";
import { indices } from "../graph/queries.js";
import { MOST_EXAMPLES, startsOf } from "../indexing/anchors.js";
import { type Dictionary, dictionaryTensors, hasDictionary, NO_ARTICLE, Phrases, readDictionary } from "../linking/dictionary.js";
import { PairIds } from "../linking/pair-ids.js";
import type { Vectors } from "../vectors/vectors.js";

/** A dictionary, with the merged id of each of its entities and phrases. */
interface Part {
  dictionary: Dictionary;
  entityIds: Uint32Array;
  phraseIds: Uint32Array;
}

function enter(dictionary: Dictionary, entities: Labels, phrases: Phrases): Part {
  const { steps, words } = dictionary.phrases;
  const wordIds = Uint32Array.from(words, (word) => phrases.words.add(word));
  const phraseIds = new Uint32Array(steps.size);
  // A phrase comes after the one that it extends, whose id it holds plus one.
  for (let id = 0; id < steps.size; id++) {
    const shorter = steps.first(id) && phraseIds[steps.first(id) - 1] + 1;
    phraseIds[id] = phrases.steps.add(shorter, wordIds[steps.second(id)]);
  }
  return { dictionary, phraseIds, entityIds: Uint32Array.from(dictionary.entities, (label) => entities.add(label)) };
}

/** A redirect that any shard knows holds for all. Where two disagree, the earlier shard's stays. */
function mergeRedirects(parts: Part[], count: number): Uint32Array {
  const standsFor = indices(count);
  const endOf = (id: number) => {
    while (standsFor[id] !== id) id = standsFor[id];
    return id;
  };
  for (const { dictionary, entityIds } of parts) {
    entityIds.forEach((id, from) => {
      if (standsFor[id] === id) standsFor[id] = endOf(entityIds[dictionary.standsFor[from]]);
    });
  }
  return standsFor.map((_, id) => endOf(id));
}

/** The senses by phrase, commonest first. `places` has the place of each part's senses. */
function mergeSenses(parts: Part[], phraseCount: number, standsFor: Uint32Array) {
  const [spellings, senses] = [new PairIds(), new PairIds()];
  const totals: number[] = [];
  const merged = parts.map(({ dictionary: { senseStarts, targets, forms, counts }, phraseIds, entityIds }) => {
    let phrase = 0;
    return targets.map((target, sense) => {
      while (senseStarts[phrase + 1] <= sense) phrase++;
      const id = senses.add(spellings.add(phraseIds[phrase], forms[sense]), standsFor[entityIds[target]]);
      totals[id] = (totals[id] ?? 0) + counts[sense];
      return id;
    });
  });
  const phraseOf = indices(senses.size).map((id) => spellings.first(senses.first(id)));
  const order = indices(senses.size).sort((a, b) => phraseOf[a] - phraseOf[b] || totals[b] - totals[a] || a - b);
  const ranks = new Uint32Array(senses.size);
  const sizes = new Uint32Array(phraseCount);
  order.forEach((id, rank) => {
    ranks[id] = rank;
    sizes[phraseOf[id]]++;
  });
  return {
    places: merged.map((ids) => ids.map((id) => ranks[id])),
    senseStarts: startsOf(sizes),
    targets: order.map((id) => senses.second(id)),
    forms: order.map((id) => spellings.second(senses.first(id))),
    counts: order.map((id) => totals[id]),
  };
}

/** Each part fills its share of a sense's examples, evenly from its own. */
function mergeExamples(parts: Part[], places: Uint32Array[], counts: Uint32Array) {
  const exampleStarts = startsOf(counts.map((count) => Math.min(count, MOST_EXAMPLES)));
  const [articles, neighbors] = [0, 1].map(() => new Uint32Array(exampleStarts[counts.length]));
  const met = new Uint32Array(counts.length);
  parts.forEach(({ dictionary, entityIds }, index) => {
    places[index].forEach((sense, own) => {
      const reach = () => exampleStarts[sense] + Math.floor((met[sense] * Math.min(counts[sense], MOST_EXAMPLES)) / (counts[sense] || 1));
      const from = reach();
      met[sense] += dictionary.counts[own];
      const to = reach();
      const [first, end] = [dictionary.exampleStarts[own], dictionary.exampleStarts[own + 1]];
      for (let at = from; at < to; at++) {
        const example = first + Math.floor(((at - from) * (end - first)) / (to - from));
        articles[at] = entityIds[dictionary.articles[example]] ?? NO_ARTICLE;
        neighbors[at] = dictionary.neighbors[example];
      }
    });
  });
  return { exampleStarts, articles, neighbors };
}

/** No tensors where no shard has a dictionary. */
export async function mergeDictionaries(shards: readonly Vectors[]): Promise<Record<string, Tensor>> {
  const dictionaries = await Promise.all(shards.filter(hasDictionary).map(readDictionary));
  if (dictionaries.length < 2) return dictionaries.length === 0 ? {} : dictionaryTensors(dictionaries[0]);
  const [entities, phrases] = [new Labels(), new Phrases(new Labels())];
  const parts = dictionaries.map((dictionary) => enter(dictionary, entities, phrases));
  const [linked, seen] = (["linked", "seen"] as const).map((column) => {
    const sums = new Uint32Array(phrases.size);
    for (const { dictionary, phraseIds } of parts) phraseIds.forEach((id, own) => (sums[id] += dictionary[column][own]));
    return sums;
  });
  const standsFor = mergeRedirects(parts, entities.size);
  const { places, ...senses } = mergeSenses(parts, phrases.size, standsFor);
  return dictionaryTensors({ entities, phrases, standsFor, linked, seen, ...senses, ...mergeExamples(parts, places, senses.counts) });
}
