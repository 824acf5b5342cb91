// The anchor dictionary: which entities each phrase has named, how often, and where. See docs/linking.md.
import { InputError } from "../core/errors.js";
import { localName } from "../core/iri.js";
import type { Labels } from "../core/labels.js";
import { damaged } from "../formats/stored/header.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { Tensor } from "../formats/stored/tensors.js";
import { Tokens } from "../text/tokens.js";
import type { Vectors } from "../vectors/vectors.js";
import { PairIds } from "./pair-ids.js";

/** The phrase of no words, which every other extends. It is also what a failed search gives. */
export const NO_PHRASE = -1;
/** In place of an example's article, where its document had no title. */
export const NO_ARTICLE = 0xffffffff;

const COLUMNS = [
  // By entity: itself, or the one that it redirects to.
  "standsFor",
  // By phrase: the documents that link it, the documents that hold it, and where its senses start.
  "linked",
  "seen",
  "senseStarts",
  // By sense, which is one spelling of a phrase with one of its targets. A phrase's commonest sense comes first.
  "targets",
  "forms",
  "counts",
  "exampleStarts",
  // By example, which is one link in that sense: the entity of its article, and `neighborsOf` its anchor.
  "articles",
  "neighbors",
] as const;

export interface Dictionary extends Record<(typeof COLUMNS)[number], Uint32Array> {
  /** Every entity that can be linked. Most are too rare to have a vector. */
  entities: Labels;
  phrases: Phrases;
}

/** Sequences of words, as a trie: a phrase is a shorter phrase and one more word. */
export class Phrases {
  constructor(
    readonly words: Labels,
    readonly steps = new PairIds(),
  ) {}

  get size(): number {
    return this.steps.size;
  }

  /** `word` is an id among `words`, or −1. */
  extend(phrase: number, word: number): number {
    return word < 0 ? NO_PHRASE : this.steps.find(phrase + 1, word);
  }

  find(text: string): number {
    let phrase = NO_PHRASE;
    for (const tokens = new Tokens(text); tokens.next();) {
      phrase = this.extend(phrase, this.words.find(tokens.word));
      if (phrase === NO_PHRASE) break;
    }
    return phrase;
  }

  wordsOf(phrase: number): string[] {
    const { steps, words } = this;
    return phrase === NO_PHRASE ? [] : [...this.wordsOf(steps.first(phrase) - 1), words.at(steps.second(phrase))];
  }

  add(text: string): number {
    let phrase = NO_PHRASE;
    for (const tokens = new Tokens(text); tokens.next();) {
      phrase = this.steps.add(phrase + 1, this.words.add(tokens.word));
    }
    return phrase;
  }
}

/** `Paris (mythology)`, for the label `:Paris_(mythology)`. */
export const titleText = (label: string): string => (localName(label.slice(1)) ?? label.slice(1)).replaceAll("_", " ");

/** A title less what tells it from its namesakes: `Paris`, for `Paris (mythology)` and `Paris, Texas`. */
export const shortTitle = (title: string): string => title.replace(/ \(.*\)$|, .*/, "");

export function dictionaryTensors(dictionary: Dictionary): Record<string, Tensor> {
  const { entities, phrases } = dictionary;
  return {
    ...labelTensors("anchors.entities", entities),
    ...labelTensors("anchors.words", phrases.words),
    "anchors.phrases": { shape: [phrases.size, 2], data: phrases.steps.pack() },
    ...Object.fromEntries(
      COLUMNS.map((name) => [`anchors.${name}`, { shape: [dictionary[name].length], data: dictionary[name] }]),
    ),
  };
}

export const hasDictionary = ({ attachments }: Vectors): boolean => attachments.has("anchors.phrases");

/** Whether every id and every range of a stored dictionary lies within what it refers to. */
function isConsistent(dictionary: Dictionary): boolean {
  const { entities, phrases, standsFor, linked, seen, senseStarts, targets, forms, counts } = dictionary;
  const { exampleStarts, articles, neighbors } = dictionary;
  const divides = (starts: Uint32Array, count: number, { length }: Uint32Array) =>
    starts.length === count + 1 &&
    starts[count] === length &&
    starts.every((start, at) => start >= (starts[at - 1] ?? 0));
  const areEntities = (ids: Uint32Array) => ids.every((id) => id < entities.size);
  const steps = phrases.steps.pack();
  return (
    standsFor.length === entities.size &&
    articles.length === neighbors.length &&
    [linked, seen].every(({ length }) => length === phrases.size) &&
    [forms, counts].every(({ length }) => length === targets.length) &&
    divides(senseStarts, phrases.size, targets) &&
    divides(exampleStarts, targets.length, articles) &&
    [standsFor, targets].every(areEntities) &&
    articles.every((id) => id < entities.size || id === NO_ARTICLE) &&
    steps.every((word, at) => (at % 2 === 0 ? word <= at / 2 : word < phrases.words.size))
  );
}

export async function readDictionary(vectors: Vectors): Promise<Dictionary> {
  const { attachments } = vectors;
  if (!hasDictionary(vectors)) {
    throw new InputError(
      "These vectors have no anchor dictionary, which linking needs. Make vectors that have one with kbvec accumulate, from a MediaWiki dump, JSON lines with links, or a graph.",
    );
  }
  const column = (name: string) => attachments.words(`anchors.${name}`);
  const dictionary = {
    entities: await readLabels(attachments, "anchors.entities"),
    phrases: new Phrases(await readLabels(attachments, "anchors.words"), new PairIds(await column("phrases"))),
  } as Dictionary;
  for (const name of COLUMNS) dictionary[name] = await column(name);
  if (!isConsistent(dictionary))
    throw damaged(attachments.name, "the parts of its anchor dictionary do not fit together");
  return dictionary;
}
