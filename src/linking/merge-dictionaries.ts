import { Labels } from "../core/labels.js";
import type { Tensor } from "../formats/stored/tensors.js";
import type { Vectors } from "../vectors/vectors.js";
import { type Dictionary, dictionaryTensors, hasDictionary, NO_ARTICLE, readDictionary } from "./dictionary.js";
import { Senses } from "./senses.js";

/** Adds a dictionary's phrases and senses, and gives each one's new id. */
function addSenses(
  senses: Senses,
  entityIds: Uint32Array,
  { phrases, senseStarts, forms, targets, counts }: Dictionary,
) {
  const wordIds = Uint32Array.from(phrases.words, (word) => senses.phrases.words.add(word));
  const phraseIds = new Uint32Array(phrases.size);
  const senseIds = new Uint32Array(targets.length);
  for (let phrase = 0; phrase < phrases.size; phrase++) {
    // A phrase comes after the one that it extends.
    const shorter = phrases.steps.first(phrase);
    const word = wordIds[phrases.steps.second(phrase)];
    phraseIds[phrase] = senses.phrases.steps.add(shorter && phraseIds[shorter - 1] + 1, word);
    for (let sense = senseStarts[phrase]; sense < senseStarts[phrase + 1]; sense++) {
      senseIds[sense] = senses.addForm(phraseIds[phrase], forms[sense], entityIds[targets[sense]]);
      senses.count(senseIds[sense], counts[sense]);
    }
  }
  return { phraseIds, senseIds };
}

/** Joins the redirects of all. Of two for one title, the earlier stays. */
function joinRedirects(all: Dictionary[], entityIds: Uint32Array[], size: number): Uint32Array {
  const standsFor = new Uint32Array(size).map((_, id) => id);
  const endOf = (id: number) => {
    while (standsFor[id] !== id) id = standsFor[id] = standsFor[standsFor[id]];
    return id;
  };
  all.forEach((dictionary, at) => {
    entityIds[at].forEach((id, old) => {
      if (standsFor[id] === id) standsFor[id] = endOf(entityIds[at][dictionary.standsFor[old]]);
    });
  });
  return standsFor.map((_, id) => endOf(id));
}

/**
 * The tensors of one dictionary for the documents of all. A phrase's documents are counted only in the parts that know
 * it, so the link probability of one that few parts link comes out high.
 */
export async function mergeDictionaries(parts: readonly Vectors[]): Promise<Record<string, Tensor>> {
  const all = await Promise.all(parts.filter(hasDictionary).map(readDictionary));
  if (all.length < 2) return all[0] ? dictionaryTensors(all[0]) : {};
  const entities = new Labels();
  const senses = new Senses();
  const entityIds = all.map((dictionary) => Uint32Array.from(dictionary.entities, (label) => entities.add(label)));
  const ids = all.map((dictionary, at) => addSenses(senses, entityIds[at], dictionary));
  const standsFor = joinRedirects(all, entityIds, entities.size);
  const { addExample, ...columns } = senses.order(standsFor);
  const [linked, seen] = [0, 1].map(() => new Uint32Array(senses.phrases.size));
  all.forEach((own, part) => {
    ids[part].phraseIds.forEach((phrase, old) => {
      linked[phrase] += own.linked[old];
      seen[phrase] += own.seen[old];
    });
    ids[part].senseIds.forEach((sense, old) => {
      const [first, end] = [own.exampleStarts[old], own.exampleStarts[old + 1]];
      for (let at = first; at < end; at++) {
        const article = own.articles[at] === NO_ARTICLE ? NO_ARTICLE : standsFor[entityIds[part][own.articles[at]]];
        addExample(sense, article, own.neighbors[at], own.counts[old] / (end - first));
      }
    });
  });
  return dictionaryTensors({ entities, standsFor, phrases: senses.phrases, linked, seen, ...columns });
}
