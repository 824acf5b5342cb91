import { readSimilaritySet } from "../formats/sets/similarity-sets.js";
import { rowOf } from "../vectors/table.js";
import { spellsEntity } from "../vectors/titles.js";
import { spearmanSection, summarize, type Task } from "./assessment.js";
import { Lexicon } from "./lexicon.js";

/** Spearman's correlation of the vectors' scores with people's ratings: for KORE, its mean over the seeds. */
export const assessSimilarity: Task = async (platform, vectors, source, options) => {
  const { content: groups, notes } = await readSimilaritySet(platform, source, options);
  const space = await vectors.space();
  const lexicons = {
    word: new Lexicon(vectors, "word", options.commonest),
    entity: new Lexicon(vectors, "entity", options.commonest),
  };
  const sections = groups.map(({ name, titles, pairs }) => {
    const lexicon = lexicons[options.kind ?? (titles || pairs[0]?.terms.every(spellsEntity) ? "entity" : "word")];
    const answers = pairs.flatMap(({ terms, rating }): [number, number][] => {
      const [a, b] = terms.map((term) => lexicon.find(term));
      return a < 0 || b < 0 ? [] : [[rating, space.compare(rowOf(vectors, a), [rowOf(vectors, b)])[0]]];
    });
    return spearmanSection(name, pairs.length, answers);
  });
  return summarize("spearman", sections, notes);
};
