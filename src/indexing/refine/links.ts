import { StringSet } from "../../core/string-set.js";
import { Lexicon } from "../../evaluate/lexicon.js";
import type { Graph } from "../../graph/graph.js";
import { hasDictionary, NO_ARTICLE, readDictionary } from "../../linking/dictionary.js";
import { entityLabel } from "../../vectors/titles.js";
import type { Vectors } from "../../vectors/vectors.js";
import { IdRows } from "../knowledge.js";
import type { Links } from "../relatedness.js";

/**
 * The links that the anchor dictionary keeps as examples, and a graph's facts. An entity's id is its row. Those with
 * no vector are numbered after the rows, since they still tell how related the others are.
 */
export async function linksOf(vectors: Vectors, graph?: Graph): Promise<{ labels: number; links: Links }> {
  const others = new StringSet();
  const idOf = (label: string) => {
    const row = vectors.labels.find(label);
    return row >= 0 ? row : vectors.size + others.add(label);
  };
  const rows = new IdRows();
  const add = (from: number, to: number) => from !== to && rows.push(from, to);
  if (hasDictionary(vectors)) {
    const { entities, targets, exampleStarts, articles } = await readDictionary(vectors);
    const ids = Uint32Array.from(entities, idOf);
    targets.forEach((target, sense) => {
      for (let at = exampleStarts[sense]; at < exampleStarts[sense + 1]; at++) {
        if (articles[at] !== NO_ARTICLE) add(ids[articles[at]], ids[target]);
      }
    });
  }
  if (graph) {
    // A word2vec file spells its entities in its own way, such as `ENTITY/Paris` or just `Paris`.
    const imported = vectors.kinds && !hasDictionary(vectors) ? new Lexicon(vectors, "entity") : undefined;
    const ids = Uint32Array.from(graph.entities, (label) => {
      const row = imported?.find(label) ?? -1;
      return row >= 0 ? row : idOf(vectors.kinds ? entityLabel(label) : label);
    });
    for (let at = 0; at < graph.facts.length; at += 3) add(ids[graph.facts[at]], ids[graph.facts[at + 2]]);
  }
  const { ids } = rows;
  return {
    labels: vectors.size + others.list.size,
    async links(visit) {
      for (let at = 0; at < ids.length; at += 2) visit(ids[at], ids[at + 1]);
    },
  };
}
