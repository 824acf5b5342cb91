// The words of an entity's own label, such as `university` in `:Ankara_University`, are evidence of what it is.
import { localName } from "../core/iri.js";
import { wordsOf } from "../text/tokens.js";
import { ENTITY, HIDDEN, type Lexicon } from "./lexicon.js";

export const nameWords = (label: string): string[] => wordsOf(localName(label.slice(1)) ?? label);

/** Where there is no text to bring them, adds the words of every entity's name as contexts. */
export function addNameWords(lexicon: Lexicon): void {
  for (let id = 0, { size } = lexicon; id < size; id++) {
    if (lexicon.kinds[id] !== ENTITY) continue;
    for (const word of nameWords(lexicon.labels.list.at(id))) lexicon.add(word, HIDDEN);
  }
}
