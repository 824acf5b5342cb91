import type { Document } from "./document.js";
import { findClauses } from "./grammar/clauses.js";
import { Tagger } from "./grammar/tagger.js";
import { paragraphsOf } from "./paragraphs.js";

/** A clause's subject, its verb's dictionary form and its direct object, with where they were found. */
export interface ExtractedFact {
  head: string;
  relation: string;
  tail: string;
  sentence: string;
  /** Of the document, if it has one. */
  title?: string;
}

/** Each batch gets a fresh tagger, so that its facts do not depend on which thread read what before it. */
export function findFacts(batch: readonly Document[]): ExtractedFact[] {
  const tagger = new Tagger();
  const facts: ExtractedFact[] = [];
  for (const { title, text } of batch) {
    for (const paragraph of paragraphsOf(text)) {
      for (const { text: sentence, words } of tagger.sentences(paragraph)) {
        for (const [head, relation, tail] of findClauses(words)) {
          facts.push({ head, relation, tail, sentence, ...(title !== undefined && { title }) });
        }
      }
    }
  }
  return facts;
}
