// The anchor dictionary of merged vectors: each phrase has the senses of all shards, with their counts summed.
import { Labels } from "../core/labels.js";
import type { Tensor } from "../formats/tensor-file.js";
import { indices } from "../graph/queries.js";
import {
  type Dictionary,
  dictionaryTensors,
  hasDictionary,
  NO_ARTICLE,
  type Phrases,
  readDictionary,
} from "../linking/dictionary.js";
import { Senses } from "../linking/senses.js";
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

/** Adds a part's senses, and returns the id of each. */
function addSenses(senses: Senses, { dictionary, phraseIds, entityIds }: Part): Uint32Array {
  const { senseStarts, targets, forms, counts } = dictionary;
  let phrase = 0;
  return targets.map((target, own) => {
    while (senseStarts[phrase + 1] <= own) phrase++;
    const sense = senses.addForm(phraseIds[phrase], forms[own], entityIds[target]);
    senses.count(sense, counts[own]);
    return sense;
  });
}

/** No tensors where no shard has a dictionary. */
export async function mergeDictionaries(shards: readonly Vectors[]): Promise<Record<string, Tensor>> {
  const dictionaries = await Promise.all(shards.filter(hasDictionary).map(readDictionary));
  if (dictionaries.length < 2) return dictionaries.length === 0 ? {} : dictionaryTensors(dictionaries[0]);
  const [entities, senses] = [new Labels(), new Senses()];
  const { phrases } = senses;
  const parts = dictionaries.map((dictionary) => enter(dictionary, entities, phrases));
  const [linked, seen] = (["linked", "seen"] as const).map((column) => {
    const sums = new Uint32Array(phrases.size);
    for (const { dictionary, phraseIds } of parts)
      phraseIds.forEach((id, own) => (sums[id] += dictionary[column][own]));
    return sums;
  });
  const standsFor = mergeRedirects(parts, entities.size);
  const senseIds = parts.map((part) => addSenses(senses, part));
  const { addExample, ...columns } = senses.order(standsFor);
  parts.forEach(({ dictionary: { exampleStarts, counts, articles, neighbors }, entityIds }, index) => {
    senseIds[index].forEach((sense, own) => {
      const [first, end] = [exampleStarts[own], exampleStarts[own + 1]];
      for (let at = first; at < end; at++) {
        addExample(sense, entityIds[articles[at]] ?? NO_ARTICLE, neighbors[at], counts[own] / (end - first));
      }
    });
  });
  return dictionaryTensors({ entities, phrases, standsFor, linked, seen, ...columns });
}
